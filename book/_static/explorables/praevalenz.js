// A test on 10,000 people: the prevalence moves the precision, and not the ROC point.

Explorable.mount("praevalenz", (start) => {
  const { german, percent, html, row, status, key, share, objection, button } = Explorable;
  const { mark, dot, rect, line, text, panel, plot, shares } = Explorable;

  const PEOPLE = 10_000;
  const PREVALENCES = [0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 30, 40, 50, 70, 90];
  const RATES = [50, 60, 70, 75, 80, 85, 90, 92, 94, 95, 96, 97, 98, 99, 99.5, 99.9, 100];
  // In this order the ill stand together, and so do all who get an alarm.
  const LOOKS = { fn: "positive pale", tp: "positive", fp: "negative", tn: "negative pale" };

  const crowd = panel("10.000 Menschen als Kästchen, gefärbt nach Krankheit und Alarm");
  const curve = panel("Präzision über der Prävalenz");
  const point = panel("ROC-Punkt aus FPR und Recall");
  const controls = {
    prevalence: share("Prävalenz", PREVALENCES),
    recall: share("Recall", RATES),
    specificity: share("Spezifität", RATES),
  };
  const restore = () => Object.entries(controls).forEach(([name, control]) => control.set(start[name]));
  const problem = objection();
  const alarms = panel("Anteil der richtigen Alarme an allen Alarmen");
  const matrix = row("matrix");
  const summary = status("result");

  function drawCrowd(counts) {
    const width = crowd.clientWidth;
    const [columns, rows] = width < 500 ? [125, 80] : [200, 50];
    const size = width / columns;
    // People fill the grid line by line, and each run within a line is one stroke.
    const runs = (first, last) => {
      let path = "";
      for (let r = Math.floor(first / columns); r * columns < last; r++) {
        const [from, to] = [Math.max(first - r * columns, 0), Math.min(last - r * columns, columns)];
        path += `M${from * size},${(r + 0.5) * size}H${to * size}`;
      }
      return path;
    };
    let placed = 0;
    crowd.draw(rows * size, () => Object.entries(LOOKS).map(([field, look]) => mark("path", `people ${look}`, {
      d: runs(placed, (placed += counts[field])),
      "stroke-width": 0.8 * size,
      "stroke-dasharray": `${0.8 * size} ${0.2 * size}`,
    })));
  }

  function draw() {
    if (!problem.check(Object.values(controls))) return;
    const [prevalence, recall, specificity] = Object.values(controls).map((control) => control.get());
    const fpr = 1 - specificity;
    const precisionAt = (p) => (p * recall) / (p * recall + (1 - p) * fpr);
    const precision = precisionAt(prevalence);
    const ill = Math.round(PEOPLE * prevalence);
    const [tp, fp] = [Math.round(ill * recall), Math.round((PEOPLE - ill) * fpr)];
    const counts = { tp, fp, fn: ill - tp, tn: PEOPLE - ill - fp };
    const silent = Number.isNaN(precision);

    drawCrowd(counts);
    const cell = (field) => key(LOOKS[field], html("b", {}, german(counts[field])));
    matrix.replaceChildren(
      ...["", "kein Alarm", "Alarm", "gesund", cell("tn"), cell("fp"), "krank", cell("fn"), cell("tp")]
        .map((content) => row("", content)));
    alarms.draw(36, (width) => [
      text("bold positive", [0, 9], "richtige Alarme"),
      text("bold negative end", [width, 9], "Fehlalarme"),
      rect(silent ? "lane" : "negative", 0, 20, width, 16),
      !silent && rect("positive now moves", 0, 20, width * precision, 16),
    ]);
    const whole = percent(tp / (tp + fp)) === percent(precision) ? "" : "Auf ganze Menschen gerundet: ";
    summary.say(`Präzision ${percent(precision)}. ` +
      (silent ? "Es gibt keinen Alarm." : `${whole}${german(tp)} von ${german(tp + fp)} Alarmen stimmen.`));
    const grid = Array.from({ length: 101 }, (_, i) => (i / 100) ** 2); // dense where the curve is steep
    const points = grid.map((p) => [p, precisionAt(p)]).filter(([, value]) => !Number.isNaN(value));
    plot(curve, 140, { ...shares("Prävalenz in %"), unit: 0.01 }, shares("Präzision"), (at) => [
      points.length && line("purple", ...points.map(at)),
      !silent && dot("now moves", at([prevalence, precision]), 5),
    ]);
    plot(point, 140, shares("FPR"), shares("ROC: Recall"), (at) => [
      line("axis dashed", at([0, 0]), at([1, 1])),
      dot("now moves", at([fpr, recall]), 5),
    ]);
  }

  restore();
  const settings = row("settings", ...Object.values(controls), problem);
  const reset = row("buttons quiet", button("Zurück zu den Testdaten", restore));
  return { parts: [matrix, crowd, settings, alarms, summary, row("panels", curve, point), reset], draw };
});
