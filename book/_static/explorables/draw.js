// What all explorables share: controls, panels and marks. Their data come from Python.

const Explorable = (() => {
  const CLASSES = [
    { name: "gutartig", colour: "negative" },
    { name: "bösartig", colour: "positive" },
  ];

  // ---- Numbers

  // With `least` to `most` decimals. What rounds to zero has no sign.
  function german(number, most = 6, least = 0, plus = "") {
    const digits = { minimumFractionDigits: least, maximumFractionDigits: most };
    const size = Math.abs(number).toLocaleString("de-DE", digits);
    return (!/[1-9]/.test(size) ? "" : number < 0 ? "−" : plus) + size;
  }

  const percent = (share) => (Number.isNaN(share) ? "nicht definiert" : `${german(100 * share, 1, 1)}\u00a0%`);

  // What a reader typed, as { value } or { problem }.
  function parse(typed, [least, most]) {
    let text = typed.replace(/\s/g, "").replace(/^[−–]/, "-").replace(/%$/, "");
    if (!text) return { problem: "Bitte tragen Sie eine Zahl ein." };
    if (/^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
      return { problem: `Meinen Sie ${text.replace(".", "")} oder ${text.replace(".", ",")}? Bitte schreiben Sie es so.` };
    }
    if (/^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(text)) text = text.replaceAll(".", "");
    if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return { problem: "Das ist keine Zahl. Schreiben Sie zum Beispiel 12,5." };
    if (/[.,]\d{7}/.test(text)) return { problem: "Bitte höchstens sechs Nachkommastellen." };
    const value = Number(text.replace(",", "."));
    return least <= value && value <= most ? { value } : { problem: `Die Zahl muss zwischen ${german(least)} und ${german(most)} liegen.` };
  }

  // ---- HTML

  function html(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  const row = (name, ...children) => html("div", { class: name }, ...children);

  // A region that screen readers read out whenever `say` changes its text.
  function status(name = "") {
    const element = html("p", { class: name, "aria-live": "polite", "aria-atomic": true });
    element.say = (text) => {
      if (element.textContent !== text) element.textContent = text;
    };
    return element;
  }

  // Named results side by side. `show` takes one text for each.
  function readouts(...names) {
    const values = names.map(() => html("b"));
    const items = names.map((name, i) => row("", row("name", name), values[i]));
    const element = row("readouts", ...items);
    element.show = (texts) => texts.forEach((text, i) => (values[i].textContent = text));
    return element;
  }

  // A sample of a mark's look, and what it stands for.
  const key = (look, ...words) => html("span", { class: "key" }, html("i", { class: look }), ...words);

  // ---- Controls

  // After Back, browsers change a control's value and tell no one: some restore the last one unless
  // autocomplete is off, and then WebKit restores the default.
  function control(tag, name, attributes, ...children) {
    const element = html(tag, { "aria-label": name, autocomplete: "off", ...attributes }, ...children);
    addEventListener("pagehide", () => (element.defaultValue = element.value));
    return element;
  }

  // Picks one of `texts` by position.
  function slider(name, texts, start) {
    const [input, value] = [control("input", name, { type: "range", max: texts.length - 1 }), html("b")];
    const element = html("label", { class: "slider" }, input, html("span", {}, `${name}: `, value));
    element.get = () => input.valueAsNumber;
    element.set = (position) => {
      input.value = position;
      input.setAttribute("aria-valuetext", (value.textContent = texts[position]));
    };
    input.addEventListener("input", () => element.set(element.get()));
    element.set(start);
    return element;
  }

  function menu(name, texts, start = 0) {
    const options = texts.map((text, i) => new Option(text, i));
    const input = control("select", name, {}, ...options);
    const element = html("label", { class: "choice" }, name, input);
    element.get = () => input.selectedIndex;
    element.set = (position) => (input.selectedIndex = position);
    element.set(start);
    return element;
  }

  // A number to type. `get` gives it, or undefined while `problem` says what is wrong.
  function field(name, limits, start) {
    // A phone's keypad for decimals has no minus.
    const input = control("input", name, { type: "text", inputmode: limits[0] < 0 ? "text" : "decimal" });
    const element = html("label", { class: "field" }, html("span", {}, name), input);
    let state;
    const keep = (next) => input.setAttribute("aria-invalid", "problem" in (state = next));
    element.get = () => state.value;
    element.problem = () => state.problem && `${name}: ${state.problem}`;
    element.set = (value, digits) => {
      input.value = german(value, digits).replaceAll(".", "");
      keep({ value });
    };
    input.addEventListener("input", () => keep(parse(input.value, limits)));
    element.set(start);
    return element;
  }

  // A share, typed in per cent or picked from `stops` with a slider.
  function share(name, stops) {
    const typed = field(`${name} in %`, [0, 100], 0);
    const range = control("input", name, { type: "range", max: stops.length - 1 });
    const element = row("slider share", typed, range);
    function follow() {
      if (typed.problem()) return;
      const distances = stops.map((stop) => Math.abs(stop - typed.get()));
      range.value = distances.indexOf(Math.min(...distances));
      range.setAttribute("aria-valuetext", percent(element.get()));
    }
    element.get = () => typed.get() / 100;
    element.problem = typed.problem;
    element.set = (value) => (typed.set(100 * value, 1), follow());
    typed.addEventListener("input", follow);
    range.addEventListener("input", () => element.set(stops[range.value] / 100));
    return element;
  }

  // `check(fields)` tells whether all hold numbers. If not, it says why and blanks the results.
  function objection() {
    const element = status("objection");
    element.check = (fields) => {
      const problem = fields.map((each) => each.problem()).find(Boolean);
      element.say(problem ?? "");
      element.closest(".stage").classList.toggle("waiting", Boolean(problem));
      return !problem;
    };
    return element;
  }

  function button(text, action) {
    const element = html("button", { type: "button" }, text);
    element.addEventListener("click", action);
    return element;
  }

  // ---- Marks: descriptions of SVG elements, in pixels. `look` names CSS classes.

  const mark = (tag, look, attributes, text = "") => ({ tag, text, class: look, ...attributes });
  const dot = (look, [cx, cy], r) => mark("circle", look, { cx, cy, r });
  const rect = (look, x, y, width, height) => mark("rect", look, { x, y, width, height });
  const line = (look, ...points) => mark("path", `line ${look}`, { d: `M${points.join("L")}` });
  const area = (look, ...points) => mark("path", look, { d: `M${points.join("L")}Z` });
  const text = (look, [x, y], words) => mark("text", look, { x, y }, words);
  const scale = ([a, b], [from, to]) => (value) => from + ((value - a) / (b - a)) * (to - from);
  const widthOf = (number) => 8 * number.length; // at most, for a number as text

  // An SVG whose units are pixels, so that text has the same size on every screen, and grows with
  // the rest where a slide is scaled up.
  // `marks(width)` returns marks, in lists of any depth. Elements are reused, so CSS can move them.
  function panel(description) {
    const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
    const svg = create("svg");
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", description);
    svg.draw = (height, marks) => {
      svg.setAttribute("height", height);
      const list = marks(svg.clientWidth).flat(Infinity).filter(Boolean);
      const old = [...svg.children];
      list.forEach(({ tag, text, ...attributes }, i) => {
        const element = old[i]?.tagName === tag ? old[i] : create(tag);
        for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
        element.textContent = text;
        if (!old[i]) svg.append(element);
        else if (old[i] !== element) old[i].replaceWith(element);
      });
      old.slice(list.length).forEach((element) => element.remove());
    };
    return svg;
  }

  // Draws a chart into a panel. An axis has a `name`, `ticks`, and may have a `range` and a `unit`.
  // `marks(at, spot)` places a point by `at([x, y])`. `spot(look, [x, y])` is a dot there, or an
  // arrow at the edge if the point lies off the scale.
  function plot(svg, phoneHeight, xAxis, yAxis, marks) {
    const height = Math.round(phoneHeight * (svg.closest(".stage").clientWidth > 500 ? 1.3 : 1));
    const along = ({ ticks, range = [ticks[0], ticks.at(-1)] }, pixels) => scale(range, pixels);
    const label = ({ unit = 1 }, tick) => german(tick / unit);
    const left = Math.max(30, ...yAxis.ticks.map((tick) => 6 + widthOf(label(yAxis, tick))));
    svg.draw(height, (width) => {
      const [right, top, bottom] = [width - 12, 28, height - 36];
      const [x, y] = [along(xAxis, [left, right]), along(yAxis, [bottom, top])];
      const at = ([a, b]) => [x(a), y(b)];
      const beyond = [];
      function spot(look, point) {
        const [across, down] = at(point);
        if (top - 0.01 <= down && down <= bottom + 0.01) return dot(look, [across, down], 5);
        const [edge, outwards, words] = down < top ? [top, -1, "über der Skala"] : [bottom, 1, "unter der Skala"];
        const middle = Math.min(Math.max(across, left + 44), width - 48);
        beyond.push(
          area(`beyond ${look}`, [across - 6, edge], [across, edge + 10 * outwards], [across + 6, edge]),
          text("middle", [middle, edge - 10 * outwards], words));
      }
      return [
        yAxis.ticks.map((tick) => [
          line("grid", [left, y(tick)], [right, y(tick)]),
          text("muted end", [left - 6, y(tick)], label(yAxis, tick)),
        ]),
        line("axis", [left, bottom], [right, bottom]),
        marks(at, spot),
        // Curves that leave the chart vanish under its margins.
        rect("margin", left - 2, 0, width, top - 7),
        rect("margin", left - 2, bottom + 7, width, height),
        xAxis.ticks.map((tick) => [
          line("axis", [x(tick), bottom], [x(tick), bottom + 4]),
          text("muted middle", [x(tick), bottom + 13], label(xAxis, tick)),
        ]),
        text("muted middle", [(left + right) / 2, height - 8], xAxis.name),
        text("bold", [0, 9], yAxis.name),
        beyond,
      ];
    });
  }

  const shares = (name) => ({ name, ticks: [0, 0.5, 1] });

  // Draws a waterfall: from `base` by `steps` to `end`, each a row [label, text, position].
  // A row without a position is still open. Labels get a line of their own if room is short.
  function waterfall(svg, base, steps, end, { labelWidth, ticks = [0, 0.5, 1], range = [ticks[0], ticks.at(-1)] }) {
    const rows = [base, ...steps, end];
    const valueWidth = Math.max(58, ...rows.map(([, value = ""]) => 10 + widthOf(value)));
    const inset = Math.max(8, ...ticks.map((tick) => widthOf(german(tick)) / 2));
    const stacked = svg.clientWidth < labelWidth + valueWidth + 132;
    const pitch = stacked ? 34 : 26;
    const bottom = rows.length * pitch;
    svg.draw(bottom + 22, (width) => {
      const x = scale(range, stacked ? [inset, width - inset] : [labelWidth, width - valueWidth]);
      const middle = (i) => i * pitch + (stacked ? 25 : 13);
      const drawRow = ([label, value, position], i) => {
        const [y, isStep] = [middle(i), i > 0 && i <= steps.length];
        const textY = stacked ? y - 15 : y;
        const track = line("grid", [x(range[0]), y], [x(range[1]), y]);
        if (position === undefined) return [track, text("muted", [0, textY], label)];
        const [from, to] = [x(rows[i - 1]?.[2] ?? position), x(position)];
        const colour = !isStep ? "" : value.startsWith("−") ? "negative" : "positive";
        const neck = to - Math.sign(to - from) * Math.min(6, Math.abs(to - from));
        const arrow = [[from, y - 6], [neck, y - 6], [to, y], [neck, y + 6], [from, y + 6]];
        return [
          track,
          i > 0 && line(`axis moves ${stacked ? "pale" : ""}`, [from, middle(i - 1)], [from, y]),
          isStep ? area(`arrow moves ${colour}`, ...arrow) : dot("moves", [to, y], 5),
          text(isStep ? "" : "bold", [0, textY], label),
          text(`bold end value ${colour}`, [width, textY], value),
        ];
      };
      const axis = ticks.map((tick, i) => [
        line(i === 1 ? "grid dashed" : "grid", [x(tick), middle(0)], [x(tick), bottom + 2]),
        text("muted middle", [x(tick), bottom + 12], german(tick)),
      ]);
      return [axis, rows.map(drawRow)];
    });
  }

  // Puts an explorable in place of its stand-in. `build(data)` returns its `parts` and a `draw`
  // function, which runs after each use of a control and whenever the width changes.
  function mount(name, build) {
    const source = document.getElementById(`explorable-${name}`);
    const { parts, draw } = build(JSON.parse(source.textContent));
    const stage = row(`stage ${name}`, ...parts);
    source.parentElement.querySelector(".stand-in").replaceWith(stage);
    for (const type of ["input", "click"]) stage.addEventListener(type, draw);
    let width;
    const fit = () => width !== stage.clientWidth && (width = stage.clientWidth) && draw();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(stage);
    fit();
  }

  return {
    ...{ CLASSES, german, percent, html, row, status, readouts, key },
    ...{ slider, menu, field, share, objection, button },
    ...{ mark, dot, rect, line, area, text, scale, panel, plot, shares, waterfall, mount },
  };
})();
