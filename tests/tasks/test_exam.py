"""Composing an exam, and the files of `evalxai exam`."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from evalxai.tasks import show
from evalxai.tasks.catalogue import on_site, task_types
from evalxai.tasks.command import main
from evalxai.tasks.exam import compose
from evalxai.tasks.paper import documents, typeset
from evalxai.tasks.settings import SETTINGS
from evalxai.tasks.sources import Book
from projects import ROOT, need_tex

TYPES = task_types()
LONGEST = sum(kind.minutes for kind in TYPES)
SEED = 80417263
EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)[1]


def names(exam):
    return [kind.name for kind, _ in exam.papers["A"]]


def test_no_variant_occurs_twice_on_the_site_on_paper_and_in_moodle():
    exam = compose(TYPES, SEED, minutes=LONGEST, variants=26)
    for position, kind in enumerate(TYPES):
        kinds, printed = zip(*(paper[position] for paper in exam.papers.values()), strict=True)
        tasks = [*on_site(kind), *printed, *exam.bank[kind]]
        assert set(kinds) == {kind} and len({task.points for task in tasks}) == 1
        assert len({task.answers for task in tasks}) == len({task.text for task in tasks}) == 86


def test_even_the_sites_own_seed_repeats_nothing_and_copying_earns_nothing():
    exam = compose(TYPES, "site", minutes=LONGEST)
    for (kind, a), (_, b) in zip(*exam.papers.values(), strict=True):
        assert not {a.answers, b.answers} & {task.answers for task in on_site(kind)}
        assert all(x != y for x, y in zip(a.answers, b.answers, strict=True))


@pytest.mark.parametrize("seed", [4711, SEED])
def test_a_paper_tells_no_story_twice_and_its_neighbour_tells_others(seed):
    a, b = (
        [next((s for s in SETTINGS if f"eine {s.case} " in task.text), None) for _, task in paper]
        for paper in compose(TYPES, seed, minutes=45).papers.values()
    )
    assert all(stories.count(setting) <= 1 for stories in (a, b) for setting in SETTINGS)
    assert all(x != y for x, y in zip(a, b, strict=True) if x)


def test_the_seed_decides():
    first, again, other = (compose(TYPES, seed, topics=["shapley"]) for seed in (1, 1, 2))
    assert first == again and first.papers != other.papers


@pytest.mark.parametrize(("minutes", "topics"), [(None, 8), (5, 1), (30, 5), (90, 8)])
def test_tasks_fill_the_time_and_cover_many_topics(minutes, topics):
    kinds = [kind for kind, _ in compose(TYPES, 3, minutes=minutes).papers["A"]]
    assert sum(kind.minutes for kind in kinds) == (minutes or 60)
    assert len({kind.topic for kind in kinds}) == topics


def test_each_named_topic_gets_a_task():
    exam = compose(TYPES, 1, minutes=21, topics=["shapley", "roc-auc", "wilson"])
    assert names(exam) == ["wilson", "kosten", "wasserfall"]
    assert len(exam.bank) == 5
    assert compose(TYPES, 1, topics=["roc-auc"]).minutes == 17


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Es fehlt --seed"),
        ("--seed", "Es fehlt der Wert nach --seed"),
        ("--seed geheim", "ganze Zahl.*„geheim“"),
        ("--seed 1 --farbe rot", "Unbekannte Option: --farbe"),
        ("--seed 1 --topics shapley, gini", "genau einen Ordner"),
        ("--seed 1 --topics shapley,lime", "Unbekanntes Thema: „lime“.*„wichtigkeit“"),
        ("--seed 1 --minutes 0", f"0 Minuten.*5 bis {LONGEST} Minuten"),
        ("--seed 1 --minutes 600", f"600 Minuten.*5 bis {LONGEST} Minuten"),
        ("--seed 1 --minutes 10 --topics shapley,roc-auc", "10 Minuten.*13 bis 35 Minuten"),
        ("--seed 1 --variants 0", "1 bis 26 Varianten"),
        ("--seed 1 --add fehlt.py", "„fehlt.py“ gibt es nicht"),
    ],
)
def test_a_wrong_call_names_its_fault_and_writes_nothing(tmp_path, capsys, options, message):
    with pytest.raises(SystemExit) as stop:
        main([str(tmp_path / "neu"), *options.split()])
    assert stop.value.code and re.search(message, f"{stop.value.code} {capsys.readouterr().err}")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        (".", "Nichts wurde überschrieben"),
        ("_toc.yml", "Nichts wurde überschrieben"),
        ("_build/html/klausur", "veröffentlicht"),
        ("book/_static/klausur", "veröffentlicht"),
        ("src/evalxai/klausur", "veröffentlicht"),
    ],
)
def test_nothing_is_overwritten_or_published(tmp_path, folder, message):
    (toc := tmp_path / "_toc.yml").write_text("mein")
    with pytest.raises(SystemExit, match=message):
        main([str(tmp_path / folder), "--seed", "1"])
    assert list(tmp_path.iterdir()) == [toc] and toc.read_text() == "mein"


def test_pdfs_are_fit_to_hand_out(tmp_path):
    need_tex()
    main([str(tmp_path), "--seed", str(SEED), "--minutes", str(LONGEST)])
    exam = compose(TYPES, SEED, minutes=LONGEST)
    assert len(list(tmp_path.iterdir())) == 5
    for letter, tasks in exam.papers.items():
        cover, *pages = (
            p.extract_text() for p in PdfReader(tmp_path / f"klausur-{letter}.pdf").pages
        )
        scheme = PdfReader(tmp_path / f"loesung-{letter}.pdf").pages
        scheme = "".join("".join(page.extract_text() for page in scheme).split())
        assert "Matrikelnummer" in cover and f"{sum(t.points for _, t in tasks)} Punkte" in cover
        for page, (_, task) in zip(pages, tasks, strict=True):
            assert f"{task.points} Punkte" in page and f"von {len(tasks) + 1}" in page
            assert not re.search(f"{SEED}|Nachlesen|Startwert", cover + page)
            for step in task.steps:
                assert re.search(f"{show(step.value)}(±[\\d,]+)?{step.points}P", scheme)
    source = documents(exam, Book(ROOT / "book"))["klausur-A"]
    assert typeset(source) == (tmp_path / "klausur-A.pdf").read_bytes()


@pytest.fixture(scope="module")
def without_tex(tmp_path_factory):
    """An exam with the docs' own type, whose feedback holds every sign that is syntax in Moodle."""
    folder = tmp_path_factory.mktemp("exam")
    source = EXAMPLE.replace("Das ist die Genauigkeit.", "a~b #1 & <c> $x_{1}$")
    (folder / "eigen.py").write_text(source, "utf-8")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setenv("PATH", str(folder))
        main([str(folder / "neu"), "--seed", str(SEED), "--add", str(folder / "eigen.py")])
    return folder / "neu", stop.value.code


def test_without_tex_the_moodle_file_is_still_written(without_tex):
    folder, message = without_tex
    assert [file.name for file in folder.iterdir()] == ["moodle.xml"]
    assert "fehlt TeX" in message and "moodle.xml" in message


@pytest.fixture(scope="module")
def bank(without_tex):
    """The questions by category, which the importer takes from the entry before them."""
    categories = {}
    for entry in ElementTree.parse(without_tex[0] / "moodle.xml").getroot():
        if entry.get("type") == "category":
            _, name = entry.findtext("category/text").split("/")
            questions = categories[name] = []
        else:
            assert (
                entry.findtext("name/text") and entry.find("questiontext").get("format") == "html"
            )
            questions.append(entry)
    return categories


def fields(entry):
    """Weight and alternatives of each cloze field, by the importer's rules.

    A field ends at the first unescaped "}", "~" parts its alternatives and "#" opens the feedback,
    whose entities are decoded last. Weights are whole, and a minus is ASCII.
    """
    number = r"-?\d+[.,]?\d*(?:[eE][-+]?\d+)?"
    alternative = re.compile(rf"(=|%\d+%)({number}):({number})(?:#(.*))?", re.S)
    text = entry.findtext("questiontext/text")
    for weight, body in re.findall(r"\{(\d+):NUMERICAL:(.*?)(?<!\\)\}", text, re.S):
        parts = [alternative.fullmatch(part).groups("") for part in re.split(r"(?<!\\)~", body)]
        yield int(weight), [(mark, float(v), float(t), unescape(f)) for mark, v, t, f in parts]


def test_moodle_gets_each_answer_with_its_points_and_tolerance(bank):
    for kind in TYPES:
        entries = bank[kind.title]
        drawn = kind.variants(32, SEED, on_site(kind))
        tasks = {task.answers: task for task in drawn}
        assert len(entries) == 30 and {entry.get("type") for entry in entries} == {"cloze"}
        for entry in entries:
            found = list(fields(entry))
            values = [answers[0][1] for _, answers in found]
            task = tasks.pop(
                tuple(
                    show(v if a[0][2] else int(v)) for v, (_, a) in zip(values, found, strict=True)
                )
            )
            for (weight, answers), step in zip(found, task.steps, strict=True):
                marks, given, margins, _ = zip(*answers, strict=True)
                assert weight == step.points and set(margins) == {step.margin}
                assert marks == ("=", *["%0%"] * len(step.mistakes))
                assert given == pytest.approx([step.value, *step.mistakes.values()])
            assert "Nachlesen" in entry.findtext("generalfeedback/text")


def test_the_docs_type_is_exported_and_its_feedback_cannot_end_the_field(bank):
    entry = bank["Die Fehlerquote"][0]
    errors, cases = map(int, re.findall(r"\d+", entry.findtext("questiontext/text"))[:2])
    ((weight, (right, wrong)),) = fields(entry)
    assert (weight, right[1]) == (2, pytest.approx(errors / cases))
    assert wrong[3] == r'a~b #1 &amp; &lt;c&gt; <span class="math">\(x_{1}\)</span>'


def test_moodle_gets_the_self_test_with_its_numbers(bank):
    page = (ROOT / "book" / "zusammenfassung.md").read_text("utf-8")
    entries = bank["Selbsttest (öffentlich)"]
    assert len(entries) == page.count("{question}") >= 15
    assert sum(len(entry.findall("answer")) for entry in entries) == len(
        re.findall(r"- \[[ x]\]", page)
    )
    for entry in entries:
        answers = entry.findall("answer")
        assert sorted(int(a.get("fraction")) for a in answers)[-2:] == [0, 100]
        assert all(a.findtext("text") and a.findtext("feedback/text") for a in answers)
        assert not re.search(r"\{(eval|ref|numref)\}|sec-|<code>|\$", "".join(entry.itertext()))
    (recall,) = [
        e for e in entries if "Wie groß ist sein Recall" in e.findtext("questiontext/text")
    ]
    text = recall.findtext("questiontext/text")
    tp, fn = (int(re.search(rf"{name} = (\d+)", text)[1]) for name in ("TP", "FN"))
    right = recall.findtext("answer[@fraction='100']/text")
    assert right == f"<p>{tp / (tp + fn):.2f}</p>".replace(".", ",")
