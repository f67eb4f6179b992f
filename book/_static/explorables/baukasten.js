// The players join in any order. Each order tried fills a row of the table, and all give the mean.
// A player is a number j, and a coalition the number in which its players' bits are set.

Explorable.mount("baukasten", ({ players, cases }) => {
  const { german, html, row, status, menu, field, objection, button, panel, waterfall } = Explorable;

  const permutations = (items) =>
    items.length ? items.flatMap((first) => permutations(items.filter((j) => j !== first)).map((rest) => [first, ...rest])) : [[]];
  const everyone = players.map((_, j) => j);
  const orders = permutations(everyone);
  const coalitionOf = (members) => members.reduce((bits, j) => bits | (1 << j), 0);
  const membersOf = (coalition) => everyone.filter((j) => coalition & (1 << j));

  const tried = new Set();
  let joined = [];
  const isComplete = () => joined.length === players.length;
  const current = () => orders.find((order) => joined.every((j, i) => order[i] === j));

  function join(player) {
    if (isComplete()) joined = [];
    if (!joined.includes(player)) joined.push(player);
    if (isComplete()) tried.add(current());
  }

  const letters = everyone.map((j) => String.fromCharCode(65 + j));
  const fields = cases[0].values.map((_, coalition) => {
    const members = membersOf(coalition);
    const name = `v(${members.map((j) => letters[j]).join(", ") || "∅"})`;
    return field(name, [-1e6, 1e6], 6 * coalition * members.length); // some game to start from
  });
  const size = (each) => membersOf(fields.indexOf(each)).length;
  const form = row("fields", ...[...fields].sort((a, b) => size(a) - size(b)));
  const problem = objection();

  const which = menu("Fall", [...cases.map(({ name }) => name), "Eigenes Spiel"]);
  const adders = everyone.map((j) => button("", () => join(j)));
  const fillIn = button("Alle sechs zeigen", () => orders.forEach((order) => tried.add(order)));
  const reset = button("Von vorn", () => ((joined = []), tried.clear()));
  const single = panel("Wasserfall der gewählten Reihenfolge");
  const mean = panel("Wasserfall der Mittelwerte, also der Shapley-Werte");
  const [progress, conclusion] = [status("progress-note"), status("result")];
  const table = html("table", { "aria-label": "Grenzbeiträge je Reihenfolge" });

  // A game has its values, and the words and decimals to show them with.
  const caseGame = ({ values }) => ({
    values, digits: [3, 3], ends: ["Basiswert", "Score"], ticks: [0, 0.5, 1],
    opening: "Noch ist nichts über den Fall bekannt. Welche Gruppe kommt zuerst?",
  });

  function ownGame() {
    const values = fields.map((each) => each.get());
    const decimals = Math.max(...values.map((value) => german(value).split(",")[1]?.length ?? 0));
    // The mean's waterfall can leave the range of the values.
    const reached = [...values, ...levels(values[0], shapleyValues(values))];
    const [low, high] = [Math.min(0, ...reached), Math.max(0, ...reached)];
    const step = 10 ** Math.floor(Math.log10(high - low || 1));
    const [from, to] = [step * Math.floor(low / step + 1e-9), step * Math.ceil((high || !low) / step - 1e-9)];
    return {
      values, digits: [decimals + 2, 0], ends: ["niemand", "alle"], ticks: [from, (from + to) / 2, to],
      opening: "Tragen Sie oben den Wert jeder Koalition ein. Wer kommt zuerst?",
    };
  }

  function gain(values, order, j) {
    const before = coalitionOf(order.slice(0, order.indexOf(j)));
    return values[before | (1 << j)] - values[before];
  }

  const shapleyValues = (values) =>
    everyone.map((j) => orders.reduce((sum, order) => sum + gain(values, order, j), 0) / orders.length);
  const levels = (level, gains) => gains.map((each) => (level += each));

  function draw() {
    form.hidden = which.get() < cases.length;
    const names = form.hidden ? players : letters;
    adders.forEach((adder, j) => {
      adder.textContent = `+ ${names[j]}`;
      adder.setAttribute("aria-disabled", !isComplete() && joined.includes(j));
    });
    if (problem.check(form.hidden ? [] : fields)) show(names, form.hidden ? caseGame(cases[which.get()]) : ownGame());
  }

  function show(names, { values, digits, ends, ticks, opening }) {
    const [plain, signed] = ["", "+"].map((plus) => (value) => german(value, ...digits, plus));
    const [order, shapley, done] = [current(), shapleyValues(values), tried.size === orders.length];
    const gains = order.map((j) => gain(values, order, j));

    // Only the first `known` steps are drawn; the others show what `open` calls them.
    function drawSteps(svg, members, amounts, known, open) {
      const level = (label, value) => [label, plain(value), value];
      const reached = levels(values[0], amounts);
      const steps = members.map((j, i) => (i < known ? [names[j], signed(amounts[i]), reached[i]] : [open(i)]));
      const end = known === members.length ? level(ends[1], values.at(-1)) : [ends[1]];
      waterfall(svg, level(ends[0], values[0]), steps, end, { labelWidth: 78, ticks });
    }
    drawSteps(single, order, gains, joined.length, (i) => `als ${i + 1}.`);
    drawSteps(mean, everyone, shapley, done ? names.length : 0, (j) => names[j]);

    progress.say(!joined.length ? opening
      : `${names[joined.at(-1)]} bringt ${signed(gains[joined.length - 1])}, ` +
        `der Wert ist jetzt ${plain(values[coalitionOf(joined)])}. ${isComplete() ? "Nun eine andere Reihenfolge?" : "Wer folgt?"}`);
    conclusion.say(done
      ? `Die Mittel sind die Shapley-Werte: ${names.map((name, j) => `${name}\u00a0${signed(shapley[j])}`).join(", ")}.`
      : `${tried.size} von ${orders.length} Reihenfolgen. Aus allen entsteht dieser Wasserfall:`);

    const tableRow = (look, title, amounts, known) => html("tr", { class: look },
      html("th", { scope: "row" }, title), ...amounts.map((amount) => html("td", {}, known ? signed(amount) : "?")));
    table.replaceChildren(
      html("thead", {}, html("tr", {}, ...["Reihenfolge", ...names].map((name) => html("th", { scope: "col" }, name)))),
      html("tbody", {},
        ...orders.map((other) => tableRow(isComplete() && other === order ? "current" : "",
          other.map((j) => names[j]).join(", "), everyone.map((j) => gain(values, other, j)), tried.has(other))),
        tableRow("mean", "Mittel", shapley, done)));
  }

  const parts = [row("settings", which, form, problem), single, row("buttons", ...adders), progress, row("orders", table)];
  return { parts: [...parts, row("buttons quiet", fillIn, reset), conclusion, mean], draw };
});
