// The practice box: one variant of one task type at a time. The address names the type.
// A type's entry in Progress has the variant's `id`, what was `typed`, what was last `checked`,
// whether the `solution` is open, and whether the attempt is `decided`.
(() => {
  const { element, link, tasks } = Progress;
  const data = JSON.parse(document.getElementById("practice-data").textContent);
  const markup = (tag, className, innerHTML = "") => element(tag, { className, innerHTML });
  const button = (className, text, onclick) => element("button", { type: "button", className, onclick }, text);

  // The reverse of `pack` in chapter/html/practice.py.
  const unpack = (positions) => JSON.parse(positions.map((i) => data.pieces[i]).join(""));
  const variants = Object.fromEntries(tasks.map(({ key }) => [key, data.variants[key].map(unpack)]));

  function typeset(node) {
    window.MathJax?.startup?.promise?.then(() => MathJax.typesetPromise([node]));
  }

  const select = element("select", { id: "practice-type" }, ...tasks.map(({ key, title }) => new Option(title, key)));
  const sheet = element("div", { className: "sheet", tabIndex: -1 });
  const summary = element("p", { className: "summary" });
  summary.setAttribute("role", "status");
  const reveal = button("reveal", "Lösungsweg", toggleSolution);
  const form = element(
    "form",
    { onsubmit: check, oninput: () => save({ typed: typed() }) },
    element("p", { className: "choice" }, element("label", { htmlFor: select.id }, "Aufgabe"), select),
    sheet,
    summary,
    element(
      "p",
      { className: "buttons" },
      element("button", { className: "check" }, "Prüfen"),
      reveal,
      button("fresh", "Neue Zahlen", fresh),
      button("next", "Nächstes Thema", () => { choose(tasks[(select.selectedIndex + 1) % tasks.length].key); begin(); }),
    ),
  );
  document.querySelector(".practice .stand-in").replaceWith(form);

  let current = {}; // the type's key, the variant's id and position, and its steps with their elements
  const typed = () => current.steps.map(({ input }) => input.value);
  const entry = () => (Progress.get(current.key).id === current.id ? Progress.get(current.key) : {});
  const BLANK = { typed: [], checked: null, solution: false, decided: false };
  const save = (values) => Progress.update(current.key, { ...BLANK, ...entry(), id: current.id, ...values });

  function build(key, position) {
    const { id, text } = variants[key][position];
    const steps = variants[key][position].steps.map((step, i) => {
      const input = element("input", { id: `answer-${i}`, autocomplete: "off", spellcheck: false });
      const feedback = element("p", { className: "feedback", id: `feedback-${i}` });
      // A phone's number pad has no minus, slash or per cent sign, so only counts get it.
      if (!step.margin && step.value >= 0) input.inputMode = "numeric";
      input.setAttribute("aria-describedby", feedback.id);
      feedback.setAttribute("aria-live", "polite");
      const label = Object.assign(markup("label", "", `${step.ask} <small>(${step.points}&nbsp;P.)</small>`), { htmlFor: input.id });
      const solution = markup("div", "working", step.solution);
      return { ...step, input, feedback, solution, item: element("li", {}, label, input, feedback, solution) };
    });
    window.MathJax?.typesetClear?.([sheet]);
    sheet.replaceChildren(
      element("p", { className: "note" }, `Variante ${position + 1} von ${variants[key].length}`),
      markup("div", "story", text),
      element("ol", { type: "a" }, ...steps.map(({ item }) => item)),
    );
    typeset(sheet);
    current = { key, id, position, steps };
  }

  const reread = () => [" Nachlesen: ", link(tasks[select.selectedIndex].passage)];

  function showStep(step, text, isChecked, solution) {
    if (step.input.value !== text) step.input.value = text;
    const { verdict = "", message = "" } = isChecked ? Answers.judge(text, step) : {};
    step.item.className = verdict;
    step.input.setAttribute("aria-invalid", verdict === "wrong");
    step.solution.hidden = !solution;
    if (message !== step.message) {
      step.feedback.innerHTML = step.message = message;
      if (verdict === "wrong") step.feedback.append(...reread());
      typeset(step.feedback);
    }
    return verdict;
  }

  function show() {
    const key = select.value;
    const position = Math.max(0, variants[key].findIndex(({ id }) => id === Progress.get(key).id));
    if (key !== current.key || position !== current.position) build(key, position);
    const { typed: texts, checked, solution, decided, result } = entry();
    const verdicts = current.steps.map((step, i) => {
      const text = texts?.[i] ?? "";
      return showStep(step, text, checked?.[i] === text, solution);
    });
    reveal.setAttribute("aria-expanded", Boolean(solution));
    const points = (steps) => steps.reduce((sum, step) => sum + step.points, 0);
    const right = current.steps.filter((_, i) => verdicts[i] === "right");
    const parts = verdicts.every((verdict) => verdict === "right" || verdict === "wrong") ? [`${points(right)} von ${points(current.steps)} Punkten. `] : [];
    if (decided) parts.push(result === "right" ? "Das sitzt." : "Schaffen Sie es mit neuen Zahlen auf Anhieb?");
    if (solution) parts.push(...reread());
    const next = element("span", {}, ...parts);
    if (next.textContent !== summary.textContent) summary.replaceChildren(...next.childNodes);
  }

  // A variant is decided once: by a wrong answer, a look at the solution, or all answers right.
  const decide = (result) => (result && !entry().decided ? { decided: true, result } : {});

  function check(event) {
    event.preventDefault();
    const verdicts = current.steps.map((step) => Answers.judge(step.input.value, step).verdict);
    const result = verdicts.includes("wrong") ? "wrong" : verdicts.every((verdict) => verdict === "right") && "right";
    save({ typed: typed(), checked: typed(), ...decide(result) });
    current.steps[verdicts.findIndex((verdict) => verdict !== "right")]?.input.focus();
  }

  function toggleSolution() {
    save({ solution: !entry().solution, ...decide("wrong") });
  }

  function begin() {
    form.scrollIntoView();
    sheet.focus({ preventScroll: true });
  }

  function fresh() {
    const all = variants[current.key];
    save({ ...BLANK, id: all[(current.position + 1) % all.length].id });
    begin();
  }

  function choose(key) {
    select.value = key;
    history.replaceState(null, "", `#${key}`);
    show();
  }

  // A link of the overview, also one to the type that is already shown.
  function follow() {
    const task = tasks.find(({ url }) => new URL(url, location).hash === location.hash);
    if (!task) return;
    choose(task.key);
    begin();
  }

  select.addEventListener("input", (event) => { event.stopPropagation(); choose(select.value); });
  addEventListener("hashchange", follow);
  addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && follow());
  Progress.watch(show);
  follow();
})();
