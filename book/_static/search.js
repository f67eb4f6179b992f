// Looks through the passages that each page's index hands to `Search.add`, and lists the best first.

const Search = (() => {
  const WORD = /[\p{L}\p{M}\p{N}_]+(?:[.,]\p{N}+)*/gu; // keeps "3.4.6" and "0,5" whole
  const EXCERPT = 220;
  const FILLERS = new Set("der die das den dem des ein eine einer und oder ist sind was wie warum heisst bedeutet von zu im in the of".split(" "));
  const SHORT_FORMS = { abbildung: "abb", tabelle: "tab", gl: "gleichung", formel: "gleichung" };
  const hits = [];

  // "Präzision", "Praezision" and "Prazision" are one word.
  const fold = (word) =>
    word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss").replace(/([aou])e+/g, "$1");
  const wordsOf = (text) => (text.match(WORD) ?? []).map(fold);
  const stem = (word) => word.replace(/^(.{3,}?)(?:e[mnrs]?|[ns])$/, "$1");
  const sameWord = (a, b) => [a, stem(a)].some((form) => form === b || form === stem(b));
  const glued = (text) => wordsOf(text).join("");

  // Whether `b` is `a` with a slip or two, such as "Schwellenwert" for "Schwellwert".
  function resembles(a, b) {
    const allowed = /\d/.test(a) || a.length < 5 ? 0 : a.length < 9 ? 1 : 2;
    if (Math.abs(a.length - b.length) > allowed) return false;
    let edits = [...Array(b.length + 1).keys()];
    for (let i = 0; i < a.length; i++) {
      const above = edits;
      edits = [i + 1];
      for (let j = 0; j < b.length; j++) edits.push(Math.min(above[j + 1] + 1, edits[j] + 1, above[j] + (a[i] !== b[j])));
    }
    return edits[b.length] <= allowed;
  }

  function add(page, found) {
    const read = ([anchor, text]) => ({ anchor, text, words: wordsOf(text) });
    for (const hit of found) {
      const code = hit.code.map(([anchor, names]) => ({ ...read([anchor, names]), text: `Im Code: ${names}`, isCode: true }));
      const passages = [...hit.passages.map(read), ...code];
      hits.push({ ...hit, page, place: found[0].title, words: wordsOf(hit.title), passages, stressed: hit.stressed.map(read) });
    }
  }

  // The book's words that answer to a word of the query, each with how well.
  function formsOf(wanted, vocabulary) {
    const isLong = wanted.length > 3 && !/\d/.test(wanted); // then it may be part of a compound
    const rate = (word) => (sameWord(wanted, word) ? 1 : isLong && word.includes(wanted.length > 5 ? stem(wanted) : wanted) ? 0.5 : 0);
    const forms = vocabulary.map((word) => [word, rate(word)]).filter(([, fit]) => fit);
    return new Map(forms.length ? forms : vocabulary.filter((word) => resembles(wanted, word)).map((word) => [word, 1]));
  }

  // How well a glossary entry's names answer to the whole query. Its own name comes first.
  function nameScore(names, query) {
    const rate = (name) => (name === query.text ? 4000 : sameWord(name, query.text) ? 3000 : !query.isName && resembles(query.text, name) ? 30 : 0);
    return Math.max(0, ...names.map((name, i) => rate(glued(name)) * (i ? 1 : 1.1)));
  }

  function rate(hit, query, forms) {
    const fits = (words) => forms.map((form) => Math.max(0, ...words.map((word) => form.get(word) ?? 0)));
    const all = (words) => Math.min(...fits(words));
    // 1 if the words are the query, less the more they hold besides.
    const closeness = (words) => all(words) * Math.min(1, forms.length / (words.length || 1));
    const everything = [hit.words, ...hit.passages.map(({ words }) => words)].flat();
    const named = nameScore(hit.names, query);
    if (!named && !all(everything)) return null;

    // A term is stressed where the book introduces it.
    const stress = ({ anchor }) => Math.max(0, ...hit.stressed.filter((s) => s.anchor === anchor).map((s) => closeness(s.words)));
    const worth = (passage) => (fits(passage.words).reduce((a, b) => a + b) / forms.length + 2 * stress(passage)) * (passage.isCode ? 0.3 : 1);
    const passage = hit.passages.reduce((best, other) => (worth(other) > worth(best) ? other : best), hit.passages[0]);
    const mentions = everything.filter((word) => forms.some((form) => form.has(word))).length;
    const inTitle = all(hit.words);
    const inNames = Math.max(0, ...hit.names.map((name) => closeness(wordsOf(name))));
    const score = named + 60 * inNames + inTitle * { page: 24, section: 14, term: 8, numbered: 8 }[hit.kind] +
      (passage ? 8 * worth(passage) : 0) + Math.log1p(mentions) + (hit.page.isChapter ? 3 : 0);
    const opensAtTitle = inTitle || !passage || !worth(passage);
    return { hit, score, passage: opensAtTitle && !(passage && worth(passage)) ? hit.passages[0] : passage, anchor: opensAtTitle ? hit.anchor : passage.anchor };
  }

  // The results, best first, and a test for the words to mark in them.
  function find(text) {
    const typed = wordsOf(text.replace(/\bAbschnitt\s*(?=\d)/i, "").replace(/\b(abb|tab|gl)\.?(?=\d)/i, "$1 "));
    const meant = typed.some((word) => !FILLERS.has(word)) ? typed.filter((word) => !FILLERS.has(word)) : typed;
    const hasNumber = meant.some((word) => /^\d+\.\d/.test(word));
    const wanted = hasNumber ? meant.map((word) => (Object.hasOwn(SHORT_FORMS, word) ? SHORT_FORMS[word] : word)) : meant;
    const vocabulary = [...new Set(hits.flatMap((hit) => [...hit.words, ...hit.passages.flatMap(({ words }) => words)]))];
    const forms = wanted.map((word) => formsOf(word, vocabulary));
    const isName = hits.some(({ names }) => names.some((name) => glued(name) === typed.join("")));
    const query = { text: (isName ? typed : meant).join(""), isName };
    const ranked = (needed) => hits.map((hit) => rate(hit, query, needed)).filter(Boolean).sort((a, b) => b.score - a.score);
    // If no hit has all the words, those with the rarest one are the best guess.
    const complete = forms.length ? ranked(forms) : [];
    const partial = () => forms.map((form) => ranked([form])).filter(({ length }) => length).sort((a, b) => a.length - b.length)[0] ?? [];
    return { results: complete.length ? complete : partial(), isComplete: complete.length > 0, matches: (word) => forms.some((form) => form.has(fold(word))) };
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function excerpt(text, found) {
    const first = found[0]?.index ?? 0;
    const from = first < EXCERPT - 50 ? 0 : text.indexOf(" ", first - 70) + 1;
    const to = text.length < from + EXCERPT + 30 ? text.length : text.lastIndexOf(" ", from + EXCERPT);
    const parts = [from ? "… " : ""];
    let done = from;
    for (const { 0: word, index } of found.filter(({ index }) => from <= index && index < to)) {
      parts.push(text.slice(done, index), element("mark", {}, word));
      done = index + word.length;
    }
    return [...parts, text.slice(done, to), to < text.length ? " …" : ""];
  }

  function item({ hit, passage, anchor }, matches) {
    const text = passage?.text.replace(hit.kind === "numbered" ? hit.title : "", "") ?? "";
    const found = [...text.matchAll(WORD)].filter(([word]) => matches(word));
    const marks = new URLSearchParams([...new Set(found.map(([word]) => word))].map((word) => ["mark", word]));
    const href = `${hit.page.address}${anchor === hit.anchor || !found.length ? "" : `?${marks}`}#${anchor}`;
    return element("li", {},
      element("a", { href }, hit.title),
      hit.kind === "page" ? "" : element("small", {}, hit.place),
      element("p", { className: "context" }, ...excerpt(text, found)));
  }

  function show(text) {
    const { results, isComplete, matches } = find(text);
    document.querySelector("ul.search").replaceChildren(...results.map((result) => item(result, matches)));
    document.querySelector(".search-summary").textContent = !text.trim() ? ""
      : results.length ? `${results.length} Treffer${isComplete ? "" : ", aber keiner mit allen Wörtern"}`
      : "Keine Treffer. Versuchen Sie es mit einem anderen Wort oder einem Teil des Wortes.";
  }

  addEventListener("DOMContentLoaded", () => {
    const text = new URLSearchParams(location.search).get("q") ?? "";
    document.querySelector("#search-form input").value = text;
    show(text);
  });

  return { add, show };
})();
