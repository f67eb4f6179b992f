// What a reader has answered, by the key of a task type or question. It never leaves the browser.
// An entry's `result` is "right" if the last attempt succeeded unaided, and "wrong" if it did not.
const Progress = (() => {
  const KEY = "evalxai-progress";
  const VERSION = 1; // of the stored form; anything else is not read
  const listeners = [];
  let entries = {};
  let stored = true; // where a browser refuses storage, the entries last for this page

  function load() {
    if (!stored) return;
    let text;
    try { text = localStorage.getItem(KEY); } catch { stored = false; return; }
    try {
      const saved = JSON.parse(text);
      entries = saved.version === VERSION ? { ...saved.entries } : {};
    } catch { entries = {}; }
  }

  // Starts from what is stored, which another tab may have changed.
  function change(edit) {
    load();
    edit();
    try {
      if (Object.keys(entries).length) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, entries }));
      else localStorage.removeItem(KEY);
    } catch { stored = false; }
    listeners.forEach((listener) => listener());
  }

  function refresh() {
    load();
    listeners.forEach((listener) => listener());
  }

  load();
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh);

  return {
    ...JSON.parse(document.getElementById("progress-data").textContent), // tasks and questions
    isStored: () => stored,
    get: (key) => entries[key] ?? {},
    update: (key, values) => change(() => { entries[key] = { ...entries[key], ...values }; }),
    forget: (keys) => change(() => (keys ?? Object.keys(entries)).forEach((key) => delete entries[key])),
    watch(listener) { listeners.push(listener); listener(); },

    // An element with these properties and children; strings stay text.
    element(tag, properties, ...children) {
      const node = Object.assign(document.createElement(tag), properties);
      node.append(...children);
      return node;
    },
    link: ({ url, title }) => Progress.element("a", { href: url }, title),
  };
})();
