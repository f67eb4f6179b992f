// The threshold cuts the cases of both classes into the four fields of the confusion matrix.

Explorable.mount("schwellwert", ({ scores, states, missCosts }) => {
  const { CLASSES, german, row, status, readouts, slider, menu } = Explorable;
  const { dot, rect, line, text, scale, panel, plot, shares } = Explorable;

  const cases = panel("Die Fälle beider Klassen nach Score, geteilt durch den Schwellwert");
  const roc = panel("ROC-Kurve mit dem Punkt des Schwellwerts");
  const pr = panel("Precision-Recall-Kurve mit dem Punkt des Schwellwerts");
  const costs = panel("Kosten über dem Schwellwert");
  const start = states.findIndex((state) => state.threshold === 0.5);
  const threshold = slider("Schwellwert", states.map((state) => state.text), start);
  const prices = missCosts.map((cost) => `${cost} ${cost === 1 ? "Fehlalarm" : "Fehlalarme"}`);
  const price = menu("Ein FN zählt wie", prices, Math.floor(prices.length / 2));
  const names = ["Genauigkeit", "Präzision", "Recall", "FPR"];
  const measures = readouts(...names);
  const summary = status("visually-hidden");

  function drawCases(state) {
    const { tn, fp, fn, tp } = state.counts;
    const fields = [[`TN ${tn}`, `FP ${fp}`], [`FN ${fn}`, `TP ${tp}`]];
    cases.draw(172, (width) => {
      const x = scale([0, states.at(-1).threshold], [12, width - 12]); // as the slider's thumb
      const cut = x(state.threshold);
      const lanes = CLASSES.map(({ name, colour }, truth) => {
        const top = 20 + 76 * truth;
        const [wrongFrom, wrongTo] = truth ? [0, cut] : [cut, width];
        // Steps of the golden ratio spread the dots evenly over the lane's height.
        const height = (i) => top + 5 + 44 * ((i * 0.618) % 1);
        const isWrong = (score) => score >= state.threshold !== Boolean(truth);
        return [
          rect("lane", 0, top, width, 54),
          rect(`tint ${colour}`, wrongFrom, top, wrongTo - wrongFrom, 54),
          scores[truth].map((score, i) =>
            dot(`${colour} ${isWrong(score) ? "hollow" : "soft"}`, [x(score), height(i)], 2.8)),
          line("", [cut, top], [cut, top + (truth ? 76 : 54)]),
          text(`bold large count ${colour}`, [0, top - 10], fields[truth][0]),
          text(`middle ${colour}`, [width / 2, top - 10], `tatsächlich ${name}`),
          text(`bold large count end ${colour}`, [width, top - 10], fields[truth][1]),
        ];
      });
      const onAxis = (value) => Math.abs(x(value) - cut) > 14;
      const ticks = [0, 0.25, 0.5, 0.75, 1].filter(onAxis);
      return [lanes, ticks.map((tick) => text("muted middle", [x(tick), 162], german(tick)))];
    });
  }

  // The curve through the points of all states, and the present one's point on it.
  const trace = (pointOf, state, colour) => (at, spot) => [
    line(colour, ...states.map(pointOf).filter(Boolean).map(at)),
    pointOf(state) && spot("now", pointOf(state)),
  ];

  function draw() {
    const state = states[threshold.get()];
    const costOf = (state) => state.costs[price.get()];
    const least = Math.min(...states.map(costOf));
    const cost = `Kosten: ${german(costOf(state))}${costOf(state) === least ? " (Minimum)" : ""}`;
    const tick = 50 * Math.ceil(costOf(states[start]) / 50);
    const costAxis = { name: cost, ticks: [0, tick, 2 * tick] };

    drawCases(state);
    measures.show(state.measures);
    plot(roc, 140, shares("FPR"), shares("ROC: Recall"), trace((s) => s.roc, state, "purple"));
    plot(pr, 140, shares("Recall"), shares("PR: Präzision"), trace((s) => s.pr, state, "purple"));
    plot(costs, 140, shares("Schwellwert"), costAxis,
      trace((s) => [s.threshold, costOf(s)], state, "green"));
    const values = names.map((name, i) => `${name} ${state.measures[i]}`).join(", ");
    summary.say(`${state.counts.fn} übersehen, ${state.counts.fp} Fehlalarme. ${values}. ${cost}.`);
  }

  return { parts: [cases, threshold, measures, row("panels", roc, pr, costs), price, summary], draw };
});
