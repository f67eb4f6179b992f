// Reads an answer as people type it, and judges it against a step of a task.
const Answers = (() => {
  const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)$/;
  const GROUPED = /^[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?$/;

  // "1.250" may be a decimal or a thousand, so a text can have two readings.
  function numbers(text) {
    const [, sign, digits] = text.trim().match(/^([+-]?)\s*(.*)$/);
    const found = DECIMAL.test(digits) ? [Number(digits.replace(",", "."))] : [];
    const grouped = digits.match(GROUPED);
    if (grouped) found.push(Number(digits.split(grouped[1]).join("").replace(",", ".")));
    return found.map((value) => (sign === "-" ? -value : value));
  }

  function readings(typed) {
    const text = typed.replace(/\s+/g, " ").replace(/[−–]/g, "-").trim().replace(/^[=≈]/, "");
    const [, amount, unit] = text.match(/^(.*?) ?(%|prozent|€|euro|prozentpunkte?)?$/i);
    const [above, below = "1", ...more] = amount.split(/[/:]/);
    const scale = /^(%|prozent)$/i.test(unit) ? 100 : 1;
    const values = numbers(above).flatMap((a) => numbers(below).map((b) => a / b / scale));
    return more.length ? [] : values.filter(Number.isFinite);
  }

  // The verdict "unclear" asks again, and does not count as an attempt. Messages are HTML.
  function judge(typed, { value, margin, mistakes }) {
    if (!typed.trim()) return { verdict: "unclear", message: "Hier fehlt noch eine Antwort." };
    const values = readings(typed);
    const meets = (goal, scale = 1) => values.some((given) => Math.abs(given * scale - goal) <= margin + 1e-6);
    if (!values.length) return { verdict: "unclear", message: "Bitte eine Zahl eingeben, etwa 0,75 oder 75&nbsp;% oder 3/4." };
    if (meets(value)) return { verdict: "right", message: "<b>Richtig.</b>" };
    const mistake = mistakes.find(([, result]) => meets(result));
    if (mistake) return { verdict: "wrong", message: `<b>Noch nicht.</b> ${mistake[0]}` };
    const inPercent = /%|prozent/i.test(typed);
    if (margin && meets(value, inPercent ? 100 : 0.01)) {
      const advice = inPercent ? "Lassen Sie hier das Prozentzeichen weg." : "Meinen Sie Prozent? Dann schreiben Sie % dazu.";
      return { verdict: "unclear", message: advice };
    }
    const close = margin && values.some((given) => Math.abs(given - value) <= 2 * margin);
    return { verdict: "wrong", message: `<b>Noch nicht.</b>${close ? " Es fehlt wenig: Rechnen Sie mit mehr Nachkommastellen." : ""}` };
  }

  return { readings, judge };
})();
