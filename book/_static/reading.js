// Light and dark, and keyboard access to whatever scrolls sideways. Pages read well without it.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  // Where a browser refuses storage, as in some embedded frames, the choice lasts for this page.
  let chosen = null;
  try { chosen = localStorage.getItem("scheme"); } catch {}

  function showScheme() {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    document.querySelector(".scheme-button")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  }

  function switchScheme() {
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    try { localStorage.setItem("scheme", chosen); } catch {}
    showScheme();
  }

  // Only what overflows becomes a tab stop.
  const scrollers = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });

  // Only some browsers open the folds around a link's target, and none the fold that is the target.
  function reveal() {
    const target = document.querySelector(":target");
    if (!target) return;
    const folds = [...document.querySelectorAll("details:not([open])")].filter(
      (fold) => fold.contains(target) || (fold.parentNode.matches(".deepening") && [target, target.parentNode].includes(fold.parentNode)),
    );
    for (const fold of folds) fold.open = true;
    if (folds.length) target.scrollIntoView();
  }

  addEventListener("hashchange", reveal);
  addEventListener("load", reveal);
  addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && reveal());

  showScheme(); // before the first paint
  system.addEventListener("change", showScheme);

  addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector(".scheme-button");
    button.hidden = false;
    button.addEventListener("click", switchScheme);
    showScheme();
    const menu = document.querySelector(".menu");
    menu.scrollTop = (menu.querySelector("a.current")?.offsetTop ?? 0) - menu.clientHeight * 0.8;
  });

  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    document.querySelectorAll("pre, .scroller, div.math > mjx-container").forEach((box) => scrollers.observe(box));
  });
})();
