// Added to each page of the preview: reload for a new draft, and list what is wrong with it.
(() => {
  const shown = document.currentScript.dataset.draft;
  const panel = document.createElement("details");
  const [summary, list] = ["summary", "pre"].map((name) => panel.appendChild(document.createElement(name)));
  panel.id = "vorschau";
  panel.hidden = panel.open = true;
  panel.style.cssText = `position: fixed; z-index: 999; right: 12px; bottom: 12px; box-sizing: border-box;
    max-width: min(46rem, calc(100vw - 24px)); padding: 8px 14px; border-radius: 8px; color: white;
    font: 600 15px sans-serif; box-shadow: 0 2px 12px #0006`;
  list.style.cssText = `max-height: 30vh; margin: 8px 0 0; padding: 0; border: 0; overflow: auto; color: inherit;
    background: none; font: 13px/1.4 monospace; white-space: pre-wrap`;
  (document.body ?? document.documentElement).append(panel);

  function say(title, problems = []) {
    panel.hidden = !title;
    panel.style.background = problems.length ? "#8f1d14" : "#3d4650";
    summary.textContent = title;
    list.hidden = !problems.length;
    list.textContent = problems.join("\n\n");
  }

  (function listen() {
    const socket = new WebSocket(`ws://${location.host}/_vorschau`);
    socket.onmessage = ({ data }) => {
      const { draft, busy, problems } = JSON.parse(data);
      if (draft !== shown) location.reload();
      else if (busy) say("Der Entwurf wird erneuert …");
      else say(problems.length ? `${problems.length} Fehler im Entwurf` : "", problems);
    };
    socket.onclose = () => {
      say("Die Vorschau läuft nicht mehr.");
      setTimeout(listen, 2000);
    };
  })();
})();
