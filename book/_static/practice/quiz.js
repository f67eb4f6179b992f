// Remembers the self-test's answers. The first one checked counts; the feedback needs no script.
document.querySelectorAll(".question").forEach((question) => {
  const { key } = question.querySelector("fieldset").dataset;
  const fold = question.querySelector("details");

  function save() {
    const chosen = question.querySelector("input:checked");
    const saved = Progress.get(key);
    if (!chosen || (saved.choice === chosen.value && saved.open === fold.open)) return;
    const verdict = chosen.classList.contains("right") ? "right" : "wrong";
    Progress.update(key, { choice: chosen.value, open: fold.open, result: saved.result ?? (fold.open ? verdict : undefined) });
  }

  question.addEventListener("change", save);
  // A click, not "toggle": printing opens folds too, and must not hand in an answer.
  fold.querySelector("summary").addEventListener("click", (event) => {
    event.preventDefault();
    fold.open = !fold.open;
    save();
  });

  Progress.watch(() => {
    const { choice, open } = Progress.get(key);
    question.querySelectorAll("input").forEach((input) => { input.checked = input.value === choice; });
    fold.open = Boolean(open);
  });
});
