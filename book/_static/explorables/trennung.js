// Two distributions of scores are pulled apart, and the ROC curve grows from the diagonal to the
// corner. The threshold only picks a point on it. Scores count in hundredths.

Explorable.mount("trennung", ({ reach, density, above, states }) => {
  const { CLASSES, german, percent, row, status, readouts, key, slider } = Explorable;
  const { dot, line, area, text, panel, plot, shares } = Explorable;

  const SCORES = Array.from({ length: 101 }, (_, score) => score);
  const bells = panel("Die Verteilungen der Scores beider Klassen, geteilt durch den Schwellwert");
  const roc = panel("ROC-Kurve mit ihrer Fläche und dem Punkt des Schwellwerts");
  const together = states.findIndex(({ centres }) => centres[0] === centres[1]);
  const distance = slider("Abstand", states.map((state) => state.text), together + 3);
  const threshold = slider("Schwellwert", SCORES.map((score) => german(score / 100, 2, 2)), 50);
  const names = ["AUC", "Recall", "FPR"];
  const measures = readouts(...names);
  const legend = row("legend", ...CLASSES.map(({ name, colour }) => key(colour, name)));
  const summary = status("visually-hidden");

  function draw() {
    const { centres, auc } = states[distance.get()];
    const cut = threshold.get();
    const rates = (score) => centres.map((centre) => above[score - centre + reach]); // FPR and recall

    const scoreAxis = { name: "Score", ticks: [0, 50, 100], unit: 100 };
    plot(bells, 150, scoreAxis, { name: "Häufigkeit", ticks: [], range: [0, 1.05] }, (at) => [
      CLASSES.map(({ colour }, truth) => {
        const outline = SCORES.map((score) => at([score, density[score - centres[truth] + reach]]));
        return [area(`shade ${colour}`, at([cut, 0]), ...outline.slice(cut), at([100, 0])), line(truth ? colour : `${colour} dashed`, ...outline)];
      }),
      line("thin", at([cut, 0]), at([cut, 1.05])),
      text(cut > 75 ? "end" : "", at([cut + (cut > 75 ? -2 : 2), 1.05]), cut > 75 ? "kein Alarm" : "Alarm →"),
    ]);
    plot(roc, 190, shares("FPR"), shares("ROC: Recall"), (at) => {
      const curve = [[1, 1], ...SCORES.map(rates), [0, 0]].map(at);
      return [
        area("purple tint moves", ...curve, at([1, 0])),
        line("axis dashed", at([0, 0]), at([1, 1])),
        line("purple thick moves", ...curve),
        dot("now moves", at(rates(cut)), 5),
      ];
    });
    const values = [auc, ...rates(cut).reverse().map(percent)];
    measures.show(values);
    summary.say(`${names.map((name, i) => `${name} ${values[i]}`).join(", ")}.`);
  }

  return { parts: [legend, row("pair", bells, roc), row("panels", distance, threshold), measures, summary], draw };
});
