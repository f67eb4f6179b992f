// Start reveal.js, and fit the slides to the projector. Sizes are those of deck.css.
(async () => {
  const squarish = matchMedia("screen and (max-aspect-ratio: 3/2)");
  const size = () => ({ width: 1120, height: squarish.matches ? 840 : 630 });

  // The chapter's text may grow after a slide was made. It shrinks a little before it is cut off.
  function shrink(text) {
    const overflows = () => text.scrollHeight > text.clientHeight || text.scrollWidth > text.clientWidth;
    let percent = 100;
    do text.style.fontSize = `${percent}%`;
    while (overflows() && (percent -= 4) >= 72);
  }

  // An explorable is as large as its slide allows, with room left for a line that wraps.
  async function enlarge(box) {
    for (const zoom of [1.4, 1.3, 1.2, 1.1, 1]) {
      box.style.setProperty("--zoom", zoom);
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame); // it redraws
      box.style.setProperty("--height", box.offsetHeight);
      if ((box.offsetHeight + 16) * zoom <= box.parentElement.clientHeight) return;
    }
  }

  // A choice may add controls, such as the fields of one's own game.
  function refit(box) {
    if (box.offsetHeight !== Number(box.style.getPropertyValue("--height"))) enlarge(box);
  }

  async function fit() {
    document.documentElement.classList.remove("deck-ready");
    document.querySelectorAll(".slide > .text:not(:has(.explorable))").forEach(shrink);
    await Promise.all([...document.querySelectorAll(".explorable")].map(enlarge));
    document.documentElement.classList.add("deck-ready");
  }

  // A clicker turns the slide even after a control was used. It sends page keys or arrow keys.
  const inStage = (event) => event.target.closest?.(".stage");
  addEventListener("keydown", (event) => {
    if (!inStage(event) || !["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    event.key === "PageDown" ? Reveal.next() : Reveal.prev();
  }, true);
  let pointed = false;
  addEventListener("pointerdown", () => (pointed = true));
  addEventListener("keydown", () => (pointed = false));
  for (const [type, controls] of [["change", "select, [type=range]"], ["click", "button, [type=range]"]]) {
    addEventListener(type, ({ target }) => pointed && target.closest(controls)?.blur());
  }
  for (const box of document.querySelectorAll(".explorable")) {
    box.dataset.preventSwipe = "";
    box.addEventListener("change", ({ target }) => target.matches("select") && refit(box));
  }

  await Reveal.initialize({
    ...size(),
    margin: 0,
    maxScale: 8,
    center: false,
    hash: true,
    fragmentInURL: true,
    controls: false,
    help: false, // it is English
    slideNumber: "c",
    transition: "none",
    scrollActivationWidth: null,
    viewDistance: Infinity, // all slides are laid out, so that they can be fitted and printed
    mobileViewDistance: Infinity,
    pdfSeparateFragments: false,
    defaultTiming: 60, // switches on the speaker's clock, which follows each slide's data-timing
    keyboardCondition: (event) => !inStage(event) && !(event.key === " " && event.target.closest?.("button")),
    plugins: [RevealNotes],
  });
  squarish.addEventListener("change", () => {
    Reveal.configure(size());
    fit();
  });

  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  fit();
})();
