// The overview of tasks and self-test: what sits, what to reread, and what is still open.
document.querySelectorAll("div.progress").forEach((box) => {
  const { element, link, tasks, questions } = Progress;
  const all = [...tasks, ...questions];
  const having = (result, items) => items.filter(({ key }) => Progress.get(key).result === result);
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);

  const score = element("p", { className: "score" });
  const lists = element("div");
  const note = element("p", { className: "note" });
  const again = button("Falsche Fragen neu stellen", () => {
    const wrong = having("wrong", questions);
    Progress.forget(wrong.map(({ key }) => key));
    location.href = wrong[0].url;
  });
  const reset = button("Stand löschen", () => {
    if (confirm("Alle Antworten aus Übungen und Selbsttest löschen?")) Progress.forget();
  });
  box.append(score, lists, element("p", { className: "buttons" }, again, reset), note);

  function group(result, title, entries) {
    if (!entries.length) return "";
    const items = entries.map((entry) => element("li", {}, ...entry));
    return element("div", { className: result }, element("p", { className: "rubric" }, title), element("ul", {}, ...items));
  }

  // One line a passage, with the tasks and questions that lead to it.
  function toReread() {
    const passages = new Map();
    for (const item of having("wrong", all)) {
      const { url } = item.passage ?? item;
      passages.set(url, [...(passages.get(url) ?? []), item]);
    }
    return [...passages.values()].map((items) => [
      items[0].passage ? link(items[0].passage) : "",
      element("small", {}, "Noch einmal: ", ...items.flatMap((item) => [", ", link(item)]).slice(1)),
    ]);
  }

  let shown;
  Progress.watch(() => {
    const state = JSON.stringify([Progress.isStored(), all.map(({ key }) => Progress.get(key).result)]);
    if (state === shown) return; // typing changes no result
    shown = state;
    const counts = [[tasks, "Aufgabentypen"], [questions, "Fragen des Selbsttests"]]
      .filter(([items]) => items.length)
      .map(([items, name]) => `${having("right", items).length} von ${items.length} ${name}`);
    score.textContent = `Ihr Stand: ${counts.join(" und ")} geschafft.`;
    lists.replaceChildren(
      group("wrong", "Nachlesen", toReread()),
      group("right", "Sitzt", having("right", all).map((item) => [link(item)])),
      group("open", "Noch offen", having(undefined, all).map((item) => [link(item)])),
    );
    again.hidden = !having("wrong", questions).length;
    note.textContent = Progress.isStored()
      ? "Es zählt der erste Versuch ohne Hilfe. Ihr Stand bleibt in diesem Browser und wird nirgendwohin gesendet."
      : "Es zählt der erste Versuch ohne Hilfe. Ihr Browser erlaubt kein Speichern: Der Stand gilt, solange diese Seite offen ist.";
  });
});
