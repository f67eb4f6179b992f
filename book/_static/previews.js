// Shows a term, source, figure, table or equation beside the link to it: on hover, on focus, or on a
// first tap. A click or a second tap follows the link. Each page's pieces come as a script.

const Previews = (() => {
  const root = new URL(document.documentElement.dataset.content_root, location.href);
  const mathjax = JSON.parse(document.currentScript.dataset.mathjax);
  const box = Object.assign(document.createElement("div"), { id: "preview", className: "preview", hidden: true });
  box.setAttribute("role", "tooltip");
  const scripts = new Map();
  const pieces = new Map();
  let wanted = null; // the link whose preview is shown or on its way
  let tapped = null;
  let isTouch = false;
  let timer;

  const hasPreview = (link) =>
    link.hash && (link.querySelector(".std-term") || link.closest(".bibtex-citation") ||
      /^#(abb|tab|equation)-/.test(link.hash) || /^(Abb|Tab)\./.test(link.querySelector(".std-numref")?.textContent));

  function load(path) {
    const src = new URL(path, root).href;
    if (!scripts.has(src)) {
      scripts.set(src, new Promise((done) => {
        document.head.append(Object.assign(document.createElement("script"), { src, onload: done, onerror: done }));
      }));
    }
    return scripts.get(src).then(() => src);
  }

  async function contentFor(link) {
    const page = link.pathname.slice(root.pathname.length).replace(/\.html$/, "");
    const piece = pieces.get(await load(`_previews/${page}.js`))?.[decodeURIComponent(link.hash.slice(1))];
    if (!piece) return null;
    const { content } = Object.assign(document.createElement("template"), { innerHTML: piece });
    const onward = Object.assign(document.createElement("a"), { className: "preview-onward", textContent: "Dorthin springen" });
    onward.setAttribute("href", link.href);
    content.append(onward);
    for (const name of ["href", "src"]) {
      for (const element of content.querySelectorAll(`[${name}]`)) element.setAttribute(name, new URL(element.getAttribute(name), link.href));
    }
    for (const inner of content.querySelectorAll("a")) inner.tabIndex = -1; // Enter on the link leads to them
    if (content.querySelector(".math") && !document.querySelector(`script[src*="${mathjax.path}"]`)) {
      window.MathJax = { ...mathjax.settings, startup: { typeset: false } };
      load(`_static/${mathjax.path}`);
    }
    if (scripts.has(new URL(`_static/${mathjax.path}`, root).href)) await load(`_static/${mathjax.path}`);
    return content;
  }

  // On the side of the link that has more room, unless it fits below.
  function place(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const [above, below] = [top - 70, innerHeight - bottom - 16];
    box.style.maxHeight = "";
    const isBelow = box.offsetHeight <= below || below >= above;
    box.style.maxHeight = `${isBelow ? below : above}px`;
    box.style.left = `${scrollX + Math.max(8, Math.min(left, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
    box.style.top = `${scrollY + (isBelow ? bottom + 6 : top - 6 - box.offsetHeight)}px`;
  }

  // Tells whether there was a preview to show.
  async function show(link) {
    hide();
    wanted = link;
    const content = await contentFor(link);
    if (wanted !== link || !content) return Boolean(content);
    box.replaceChildren(content);
    box.hidden = false;
    link.setAttribute("aria-describedby", box.id);
    place(link);
    if (box.querySelector(".math")) {
      await MathJax.startup.promise;
      await MathJax.typesetPromise([...box.querySelectorAll(".math")]);
      if (wanted === link) place(link);
    }
    return true;
  }

  function hide() {
    clearTimeout(timer);
    wanted?.removeAttribute("aria-describedby");
    wanted = tapped = null;
    box.hidden = true;
  }

  function soon(action) {
    clearTimeout(timer);
    timer = setTimeout(action, 250);
  }

  const byMouse = (action) => (event) => event.pointerType === "mouse" && action();

  for (const link of [...document.querySelectorAll("article a.reference.internal")].filter(hasPreview)) {
    link.removeAttribute("title"); // a citation's tooltip would cover its preview
    link.addEventListener("pointerenter", byMouse(() => soon(() => wanted === link || show(link))));
    link.addEventListener("pointerleave", byMouse(() => soon(hide)));
    link.addEventListener("focus", () => link.matches(":focus-visible") && show(link));
    link.addEventListener("blur", () => box.matches(":hover") || isTouch || hide());
    link.addEventListener("click", async (event) => {
      if (!isTouch || tapped === link) return hide();
      event.preventDefault();
      const shown = show(link);
      tapped = link;
      if (!(await shown)) location.href = link.href;
    });
  }
  box.addEventListener("pointerenter", byMouse(() => clearTimeout(timer)));
  box.addEventListener("pointerleave", byMouse(() => soon(hide)));
  box.addEventListener("click", ({ target }) => target.closest("a") && hide());
  addEventListener("pointerdown", ({ pointerType, target }) => {
    isTouch = pointerType !== "mouse";
    if (!box.contains(target) && !wanted?.contains(target)) hide();
  });
  addEventListener("keydown", ({ key }) => {
    isTouch = false;
    if (key === "Escape") hide();
  });
  document.querySelector("main").append(box);

  return { add: (found) => pieces.set(document.currentScript.src, found) };
})();
