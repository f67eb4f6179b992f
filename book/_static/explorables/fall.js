// Any test case with its score, its waterfall and the reasons in one sentence.

Explorable.mount("fall", ({ base, states, start }) => {
  const { CLASSES, row, status, slider, menu, button } = Explorable;
  const { dot, line, text, scale, panel, waterfall } = Explorable;

  const isWrong = (state) => state.truth !== state.predicted;
  const outcome = (state) =>
    !isWrong(state) ? "richtig erkannt" : state.truth ? "übersehen" : "Fehlalarm";
  const positions = states.flatMap(({ steps }) => steps.map(([, , position]) => position));
  const range = [Math.min(0, ...positions), Math.max(1, ...positions)];

  const overview = panel("Alle Testfälle, nach Score geordnet; Ringe sind Fehler des Modells");
  const steps = panel("Wasserfall der SHAP-Werte dieses Falls");
  const titles = states.map((state) => `Nr. ${state.case}, Score ${state.score[1]}`);
  const rank = slider("Fall", titles, start);
  const number = menu("Testfall", states.map((_, i) => `${i}`));
  number.addEventListener("input", () => rank.set(states.findIndex((s) => s.case === number.get())));
  const nextMistake = button("Nächster Fehler", () => {
    const later = states.findIndex((state, i) => i > rank.get() && isWrong(state));
    rank.set(later < 0 ? states.findIndex(isWrong) : later);
  });
  const sentence = status("result sentence");

  const x = (i) => scale([0, states.length - 1], [12, overview.clientWidth - 12])(i); // as the slider's thumb
  const y = scale([0, 1], [88, 8]);
  const at = (state) => [x(states.indexOf(state)), y(state.score[2])];

  overview.classList.add("pickable");
  overview.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width } = overview.getBoundingClientRect();
    const zoom = width / overview.clientWidth;
    const distances = states.map(at).map(([a, b]) => Math.hypot(left + zoom * a - clientX, top + zoom * b - clientY));
    rank.set(distances.indexOf(Math.min(...distances)));
  });

  function drawOverview(chosen) {
    overview.draw(96, (width) => {
      const colour = (state) => CLASSES[state.truth].colour;
      return [
        line("axis dashed", [0, y(0.5)], [width, y(0.5)]),
        text("muted", [0, y(0.5) - 10], "Schwellwert 0,5"),
        text("muted", [0, 8], "Ringe: Fehler des Modells"),
        text("negative", [0, 72], "tatsächlich gutartig"),
        text("positive end", [width, 26], "bösartig"),
        line("thin", at(chosen), [at(chosen)[0], 96]),
        states.filter((s) => !isWrong(s)).map((s) => dot(`soft ${colour(s)}`, at(s), 2.5)),
        states.filter(isWrong).map((s) => dot(`hollow ${colour(s)}`, at(s), 3.5)),
        dot(`now ${colour(chosen)}`, at(chosen), 6),
      ];
    });
  }

  function draw() {
    const state = states[rank.get()];
    number.set(state.case);
    drawOverview(state);
    waterfall(steps, base, state.steps, state.score, { labelWidth: 230, range });
    sentence.say(`${state.sentence} Tatsächlich ist er ${CLASSES[state.truth].name}: ${outcome(state)}.`);
  }

  return { parts: [overview, rank, row("buttons", number, nextMistake), sentence, steps], draw };
});
