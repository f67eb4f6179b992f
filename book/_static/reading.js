// Small helps on every page: light and dark, the menu, folds, printing. Pages read well without them.
(() => {
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // ---- Light and dark

  const system = matchMedia("(prefers-color-scheme: dark)");
  // Where a browser refuses storage, as in some embedded frames, the choice lasts for this page.
  let chosen = null;
  try { chosen = localStorage.getItem("scheme"); } catch {}

  function showScheme() {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    document.querySelector(".scheme-button")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  }

  function offerSchemes(button) {
    button.hidden = false;
    button.addEventListener("click", () => {
      chosen = root.dataset.theme === "dark" ? "light" : "dark";
      try { localStorage.setItem("scheme", chosen); } catch {}
      showScheme();
    });
    showScheme();
  }

  showScheme(); // before the first paint
  system.addEventListener("change", showScheme);

  // ---- The menu is a popover, which Safari has only had since version 17.

  const hasPopover = "popover" in HTMLElement.prototype;
  root.classList.toggle("no-popover", !hasPopover);

  function prepareMenu(menu) {
    menu.scrollTop = (menu.querySelector("a.current")?.offsetTop ?? 0) - menu.clientHeight * 0.8;
    if (hasPopover) return;
    addEventListener("keydown", ({ key }) => key === "Escape" && menu.classList.remove("open"));
    document.body.addEventListener("click", ({ target }) => {
      if (target.closest(".menu-button")) menu.classList.toggle("open");
      else if (!menu.contains(target)) menu.classList.remove("open");
    });
  }

  // ---- Arriving at a passage

  // Only some browsers open the folds around a link's target, and none the fold that is the target.
  function reveal() {
    const target = document.querySelector(":target");
    if (!target) return;
    const isTarget = (box) => box.matches(".deepening") && (box === target || (box === target.parentNode && target.matches("span")));
    const folds = all("details:not([open])").filter((fold) => fold.contains(target) || isTarget(fold.parentNode));
    for (const fold of folds) fold.open = true;
    if (folds.length) target.scrollIntoView();
  }

  // The search names the words that it found in the passage.
  function markWords() {
    const words = new URLSearchParams(location.search).getAll("mark");
    const target = document.querySelector(":target");
    if (!words.length || !target) return;
    const walker = document.createTreeWalker(target, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter(({ parentNode }) => !parentNode.closest(".math, script, svg"))) {
      const parts = text.data.split(/([\p{L}\p{N}_]+(?:[.,]\p{N}+)*)/u);
      text.replaceWith(...parts.map((part) =>
        words.includes(part) ? Object.assign(document.createElement("mark"), { textContent: part }) : part));
    }
  }

  let hasMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (hasMoved = true), { passive: true });
  addEventListener("hashchange", reveal);
  addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && reveal());

  // ---- Printing

  addEventListener("beforeprint", () => {
    const folds = all(".dropdown > details:not([open])");
    for (const fold of folds) fold.open = true;
    for (const image of document.images) image.loading = "eager";
    addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
  });

  // ---- From file://, browsers ignore `download` and show a notebook as raw JSON.

  function explainDownload(event) {
    const link = event.target.closest('a[href$=".ipynb"]');
    if (link?.protocol !== "file:") return;
    event.preventDefault();
    document.querySelector(".download-note")?.remove();
    const path = decodeURIComponent(link.pathname).replace(/^\/(?=\w:)/, "");
    const note = Object.assign(document.createElement("span"), { className: "download-note" });
    note.setAttribute("role", "status");
    link.parentNode.append(note);
    note.textContent = `Das Notebook liegt schon auf Ihrem Rechner: ${path}. ` +
      "Eine Kopie speichern Sie mit einem Rechtsklick auf den Link und „Link speichern unter“.";
  }

  addEventListener("click", explainDownload);

  // ---- Only what overflows sideways becomes a tab stop.

  const scrollers = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });

  addEventListener("DOMContentLoaded", () => {
    all(".scheme-button").forEach(offerSchemes);
    all(".menu").forEach(prepareMenu);
  });

  addEventListener("load", async () => {
    reveal();
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    markWords();
    // Formulas and fonts have moved the passage, and Safari does not follow it.
    if (!hasMoved) document.querySelector(":target")?.scrollIntoView();
    all("pre, .scroller, div.math > mjx-container").forEach((box) => scrollers.observe(box));
  });
})();
