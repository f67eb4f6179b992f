// Copy a figure's link and citations, show the figure enlarged, and filter the gallery.
(() => {
  function copy(shown, text) {
    const plain = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    // Unlike navigator.clipboard, this also works on a server without HTTPS.
    getSelection().selectAllChildren(shown);
    document.addEventListener("copy", plain);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", plain);
    if (copied) getSelection().removeAllRanges();

    const status = shown.parentElement.querySelector("[role=status]");
    status.textContent = copied ? "Kopiert." : "Bitte kopieren Sie den markierten Text.";
    setTimeout(() => (status.textContent = ""), 4000);
  }

  function enlarge(figure) {
    const dialog = document.createElement("dialog");
    dialog.className = "figure-dialog";
    dialog.innerHTML = `
      <form method="dialog"><b></b><button>Schließen</button></form>
      <div tabindex="0" role="group" aria-label="Vergrößerte Abbildung" autofocus></div>`;
    const number = figure.querySelector(".caption-number").textContent.trim();
    dialog.setAttribute("aria-label", number);
    dialog.querySelector("b").textContent = number;

    const { src, alt } = figure.querySelector("img");
    const image = Object.assign(new Image(), { src, alt });
    dialog.querySelector("div").append(image);
    image.addEventListener("click", () => dialog.close());
    // It gets a step in the history, so that Back closes it instead of leaving the page.
    history.pushState({ enlarged: true }, "");
    const close = () => dialog.close();
    addEventListener("popstate", close);
    dialog.addEventListener("close", () => {
      dialog.remove();
      removeEventListener("popstate", close);
      if (history.state?.enlarged) history.back();
    });
    // The theme turns the page on arrow keys; here they pan.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    document.body.append(dialog);
    dialog.showModal();
  }

  for (const tools of document.querySelectorAll(".figure-tools")) {
    const figure = tools.closest("figure");
    for (const opener of figure.querySelectorAll("img, .figure-enlarge")) {
      opener.addEventListener("click", (event) => {
        event.preventDefault();
        enlarge(figure);
      });
    }
    for (const button of tools.querySelectorAll("button")) {
      button.hidden = false;
      const shown = button.parentElement.querySelector("pre, .figure-link");
      button.addEventListener("click", () => copy(shown, shown.href ?? shown.textContent));
    }
  }

  // "Präzision", "Praezision" and "prazision" are one word.
  const folded = (text) =>
    text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f-]/g, "")
      .replace(/ß/g, "ss").replace(/([aou])e/g, "$1");

  function filter(box) {
    const words = folded(box.querySelector("input").value).split(/\s+/);
    const cards = [...document.querySelectorAll(".gallery > li")];
    for (const card of cards) {
      const keywords = folded(card.dataset.keywords);
      card.hidden = !words.every((word) => keywords.includes(word));
    }
    for (const list of document.querySelectorAll(".gallery")) {
      list.hidden = list.previousElementSibling.hidden = !list.querySelector("li:not([hidden])");
    }
    const found = cards.filter((card) => !card.hidden).length;
    box.querySelector("[role=status]").textContent = `${found} von ${cards.length}`;
  }

  for (const box of document.querySelectorAll(".gallery-filter")) {
    box.hidden = false;
    box.addEventListener("input", () => filter(box));
    addEventListener("pageshow", () => setTimeout(filter, 0, box)); // Back restores the field
  }
})();
