// Polynomials of growing degree on several surveys: the training error falls, the test error not.

Explorable.mount("anpassung", ({ grid, truth, wealth, answers, person, degrees }) => {
  const { row, status, readouts, key, slider } = Explorable;
  const { dot, line, text, panel, plot } = Explorable;

  const ERRORS = [
    { name: "Trainingsfehler", look: "green dashed" },
    { name: "Testfehler", look: "gold" },
  ];
  const picture = panel("Die Befragten, das angepasste Polynom und die neue Person");
  const errors = panel("Trainingsfehler und Testfehler über dem Grad");
  const degree = slider("Grad", degrees.map(({ text }) => text), 0);
  const sample = slider("Umfrage", answers.map((_, i) => `Nr. ${i + 1}`), 0);
  const results = readouts(...ERRORS.map(({ name, look }) => key(`stroke ${look}`, name)));
  const guess = row("");
  const legend = row("legend",
    key("stroke purple", "Modell"),
    key("stroke purple pale", "andere Umfragen"),
    key("stroke dashed", "wahre Kurve"),
    row("", `★ neue Person: ${person.text}`),
    row("", "● Befragte"),
    guess);
  const summary = status("visually-hidden");

  function drawFit(fits, fit) {
    const xAxis = { name: "Vermögen", ticks: [0, 5, 10] };
    const yAxis = { name: "Glück", ticks: [0, 5, 10], range: [0, 11] };
    plot(picture, 230, xAxis, yAxis, (at, spot) => {
      const curve = (look, values) => line(look, ...values.map((y, i) => at([grid[i], y])));
      const predicted = [person.point[0], fit.values[2]];
      return [
        fits.map((other) => curve("purple pale thin moves", other.curve)),
        curve("axis dashed", truth),
        curve("purple thick moves", fit.curve),
        answers[sample.get()].map((y, i) => dot("moves", at([wealth[i], y]), 4)),
        line("thin moves", at(person.point), at(predicted)),
        spot("hollow moves", predicted),
        text("gold large middle", at(person.point), "★"),
      ];
    });
  }

  function drawErrors() {
    const xAxis = { name: "Grad", ticks: degrees.map((each) => each.degree) };
    const yAxis = { name: "Mittlerer quadratischer Fehler", ticks: [0, 0.5, 1, 1.5] };
    plot(errors, 160, xAxis, yAxis, (at, spot) =>
      ERRORS.map(({ look }, which) => {
        const points = degrees.map((each) => [each.degree, each.fits[sample.get()].values[which]]);
        return [
          line(`${look} moves`, ...points.map(at)),
          spot(`${look} moves`, points[degree.get()]),
        ];
      }));
  }

  function draw() {
    const { fits } = degrees[degree.get()];
    const fit = fits[sample.get()];
    const [training, test, predicted] = fit.texts;
    drawFit(fits, fit);
    drawErrors();
    results.show([training, test]);
    guess.textContent = `○ Vorhersage: ${predicted}`;
    summary.say(`Trainingsfehler ${training}, Testfehler ${test}. ` +
      `Vorhersage für die neue Person ${predicted}, ihre Antwort ${person.text}.`);
  }

  return { parts: [legend, picture, row("panels", degree, sample), results, errors, summary], draw };
});
