"""Every figure's files, citations, slide and gallery entry, in small projects and in the book."""

import importlib.metadata
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation
from pybtex.database import parse_file
from pypdf import PdfReader

from chapter.version import DISTRIBUTION
from projects import ROOT, build, built, need_tex, replace, serve, settings, small_project

VERSION = importlib.metadata.version(DISTRIBUTION)
BOOK = f"aus „3.4 Evaluation & erklärbare KI“, Version {VERSION}, 2027."
ADDRESS = "https://example.org/~kurs/ki_buch%201"
TITLE = "<b> & 5 % für a_b: „Größe“ α₁ ≤ −1"
ALT = 'Eine "Linie" <steigt> & fällt.'
AWKWARD = (
    r"**\<b> & 5 % für a_b: „Größe“ $\alpha_1 \le -1$.** Mit φ, λ², x₁, Δ, −0,5 ± 2 × 3 ≈ 6 → ∞, "
    r"#1, \$, ~, ^, \{, `a\b`, [c], „Wer?“ und $\text{Maß} = 0{,}5\,\%$ "
    r"wie in {numref}`abb-schema`."
)


def cell(label, caption, data="pd.DataFrame({'Maß': [1.5, 2], 'y': [3, 4]})", height=2, **metadata):
    metadata["mystnb"] = {"figure": {"name": label, "caption": caption}, "image": {"alt": ALT}}
    return (
        f"```{{code-cell}}\n---\n{yaml.safe_dump(metadata)}---\n"
        "import pandas as pd\nfrom evalxai.plots.chart import Chart\n"
        f"with Chart({data}, height={height}) as chart:\n"
        f"    chart.ax.text(0.5, 0.5, {label!r})\nchart\n```\n"
    )


GALLERY = "# Abbildungen\n```{gallery}\n```\n"
FIRST = cell("abb-zeichen", AWKWARD)
REST = cell("abb-schema", "Ein Schema. Ohne Daten.", data=None, height=7) + cell(
    "abb-simuliert", "**Gewürfelt.** Zufall.", credit="simulated"
)
LABELS = ["abb-zeichen", "abb-schema", "abb-simuliert"]


def sample(folder):
    small_project(folder, index=GALLERY, seite=f"# Seite\n{FIRST}{REST}", ende="# Ende")
    with settings(folder) as config:
        config["author"] = "Özlem Weiß and Max M. Muster"
        config["html"]["baseurl"] = f"{ADDRESS}/"
        config["sphinx"]["config"]["chapter_licence"] = "Frei & offen"
    return built(folder) / "_build" / "html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return sample(tmp_path_factory.mktemp("figures") / "Mein Büchlein")


def read(page):
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


def citations(page, label):
    return [pre.text for pre in read(page).select(f"#{label} .figure-citation pre")]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_files_follow_the_label_and_a_diagram_has_no_csv(site):
    folder = site / "abbildungen"
    images = {f"{label}.{suffix}" for label in LABELS for suffix in ("svg", "pdf", "png")}
    collections = {f"abbildungen.{suffix}" for suffix in ("bib", "zip", "pptx")}
    collections.add("abbildungen-beamer.tex")
    assert set(contents(folder)) == images | collections | {"abb-zeichen.csv", "abb-simuliert.csv"}
    assert pd.read_csv(folder / "abb-zeichen.csv").to_dict("list") == {"Maß": [1.5, 2], "y": [3, 4]}
    assert (folder / "abb-zeichen.csv").read_bytes().startswith(b"\xef\xbb\xbfMa")  # for Excel
    assert Image.open(folder / "abb-zeichen.png").size == (1920, 640)
    for label in LABELS:
        assert label in PdfReader(folder / f"{label}.pdf").pages[0].extract_text()


def test_the_page_shows_the_very_file_and_no_copy_is_kept(site):
    assert read(site / "book/seite.html").select_one("#abb-zeichen img").attrs == {
        "src": "../abbildungen/abb-zeichen.svg",
        "alt": ALT,
        "width": "576",
        "height": "192",
        "loading": "lazy",
    }
    assert not list(site.glob("_images/*"))
    assert all(b"%PDF" not in file.read_bytes() for file in site.parent.glob(".doctrees/**/*.*"))
    assert all("graphicx" not in file.read_text("utf-8") for file in site.rglob("*.js"))


def test_citation_names_owner_figure_version_and_data(site):
    page = site / "book/seite.html"
    assert citations(page, "abb-schema")[0] == (
        f"Özlem Weiß und Max M. Muster: Ein Schema. Abb. 3.4.2 {BOOK} Lizenz: Frei & offen. "
        f"{ADDRESS}/book/seite.html#abb-schema"
    )
    awkward, simulated = citations(page, "abb-zeichen")[0], citations(page, "abb-simuliert")[0]
    for part in (f": {TITLE}. Abb. 3.4.1 ", "Wolberg", "10.24432/C5DW2B", "CC BY 4.0", "umkodiert"):
        assert part in awkward
    assert "sind simuliert" in simulated and "Wolberg" not in simulated


def test_gallery_leads_to_every_figure_in_order(site):
    page = read(site / "book/index.html")
    cards = page.select(".gallery > li > a")
    assert [card["href"] for card in cards] == [f"seite.html#{label}" for label in LABELS]
    assert cards[0].text.strip() == f"Abb. 3.4.1 {TITLE}"
    assert all(card.img["loading"] == "lazy" for card in cards)
    offered = {(site / "book" / link["href"]).resolve() for link in page.select("a[download]")}
    assert offered == set((site / "abbildungen").resolve().iterdir())


def test_zip_and_bib_hold_what_the_pages_offer(site):
    files = contents(site / "abbildungen")
    with ZipFile(site / "abbildungen/abbildungen.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    texts = packed.pop("zitate.txt").decode()
    assert packed == {n: c for n, c in files.items() if not n.endswith((".zip", ".pptx"))}
    for label in LABELS:
        text, bibtex, _, frame = citations(site / "book/seite.html", label)
        assert frame in files["abbildungen-beamer.tex"].decode()
        assert text in texts and bibtex in files["abbildungen.bib"].decode()
    entries = parse_file(site / "abbildungen/abbildungen.bib").entries
    assert list(entries) == LABELS
    assert entries["abb-schema"].fields["url"] == f"{ADDRESS}/book/seite.html#abb-schema"
    assert len(entries["abb-schema"].persons["author"]) == 2


def test_slides(site):
    deck = Presentation(site / "abbildungen/abbildungen.pptx")
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert [slide.shapes.title.text for slide in deck.slides] == [TITLE, "Ein Schema", "Gewürfelt"]
    assert deck.core_properties.last_modified_by == "" and deck.core_properties.created is None
    for number, (slide, label) in enumerate(zip(deck.slides, LABELS, strict=True), 1):
        title, picture, credit = slide.shapes
        assert picture.image.blob == (site / f"abbildungen/{label}.png").read_bytes()
        assert picture.element.nvPicPr.cNvPr.get("descr") == ALT
        across, down = picture.image.size
        assert picture.width / picture.height == pytest.approx(across / down, rel=1e-4)
        assert picture.crop_left == picture.crop_top == 0
        assert title.top + title.height <= picture.top <= credit.top - picture.height
        assert 0 < picture.left < deck.slide_width - picture.width
        assert credit.text.startswith(f"Quelle: Özlem Weiß und Max M. Muster, Abb. 3.4.{number} ")
        link = credit.text_frame.paragraphs[0].runs[-1].hyperlink
        assert link.address == f"{ADDRESS}/book/seite.html#{label}"
    assert deck.slides[0].notes_slide.notes_text_frame.text == (
        f"{TITLE}. Mit φ, λ², x₁, Δ, −0,5 ± 2 × 3 ≈ 6 → ∞, #1, $, ~, ^, {{, a\\b, [c], „Wer?“ "
        "und Maß = 0,5\N{NO-BREAK SPACE}% wie in Abb. 3.4.2."
    )


def typeset(html, folder, head, body, *programs):
    """Compile a document beside the unpacked zip, as a user would; its log."""
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not on PATH")
    with ZipFile(html / "abbildungen/abbildungen.zip") as archive:
        archive.extractall(folder)
    document = "\n".join([head, r"\begin{document}", body, r"\end{document}"])
    (folder / "probe.tex").write_text(document, "utf-8")
    for program in programs:
        options = ["-interaction=nonstopmode", "-halt-on-error"] if "latex" in program else []
        command = [program, *options, "probe"]
        result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert result.returncode == 0, result.stdout
        assert not re.search("Warning--|WARN -", result.stdout), result.stdout
    log = (folder / "probe.log").read_text("utf-8", "replace")
    assert not re.search("Missing character|Float too large|Citation .* undefined", log)
    return log


def printed(folder):
    return ["".join(page.extract_text().split()) for page in PdfReader(folder / "probe.pdf").pages]


def as_article(html, folder, engine="pdflatex", preamble=""):
    """All LaTeX snippets, and the .bib with natbib; the text of the pages."""
    pages = (read(page) for page in sorted(html.glob("book/*.html")))
    texts = [pre.text for page in pages for pre in page.select(".figure-citation pre")]
    snippets = [text for text in texts if r"\begin{figure}" in text]
    packages = {snippet.splitlines()[0].removeprefix("% ") for snippet in snippets}
    head = rf"\documentclass{{article}}\usepackage{{natbib}}{preamble}{''.join(sorted(packages))}"
    body = "".join(rf"{snippet}\clearpage" + "\n" for snippet in snippets)
    body += r"\nocite{*}\bibliographystyle{apalike}\bibliography{abbildungen}"
    typeset(html, folder, head, body, engine, "bibtex", engine)
    # natbib gives up author and year, on the next run, if it cannot read them from one entry.
    cited = re.findall(r"bibcite.*", (folder / "probe.aux").read_text("utf-8"))
    assert len(cited) == len(snippets) and all("{2027" in entry for entry in cited)
    return printed(folder)


def as_beamer(html, folder, ratio, preamble=""):
    head = rf"\documentclass[aspectratio={ratio}]{{beamer}}{preamble}"
    log = typeset(html, folder, head, r"\input{abbildungen-beamer}", "pdflatex")
    assert re.findall("Overfull.*", log) == []
    return PdfReader(folder / "probe.pdf").pages


@pytest.mark.parametrize(
    ("engine", "preamble"), [("pdflatex", r"\usepackage[ngerman]{babel}"), ("xelatex", "")]
)
def test_awkward_captions_compile(site, tmp_path, engine, preamble):
    caption, *_, bibliography = as_article(site, tmp_path, engine, preamble)
    for part in ("<b>&5%", "α1≤−1", "Frei&offen", "Abb.3.4.1", "2027"):
        assert part in caption and part in bibliography
    assert "Wer?“" in caption and "wieinAbb.3.4.2" in caption
    assert "Muster,M.M." in bibliography


@pytest.mark.parametrize(("ratio", "theme"), [(169, "Warsaw"), (43, "default")])
def test_awkward_frames_fit_and_link_to_the_figure(site, tmp_path, ratio, theme):
    first, *_ = as_beamer(site, tmp_path, ratio, rf"\usetheme{{{theme}}}")
    links = [note.get_object().get("/A", {}).get("/URI") for note in first["/Annots"]]
    assert f"{ADDRESS}/book/seite.html#abb-zeichen" in links


def test_a_second_build_gives_the_same_bytes_and_a_rebuild_leaves_nothing_behind(site, tmp_path):
    html = sample(tmp_path)
    before = contents(html / "abbildungen")
    assert before == contents(site / "abbildungen")

    (tmp_path / "book/seite.md").write_text(f"# Seite\n{REST}", "utf-8")
    with settings(tmp_path) as config:
        del config["author"], config["html"]["baseurl"]
        config["sphinx"]["config"]["chapter_licence"] = None
    replace(tmp_path / "pyproject.toml", f'version = "{VERSION}"', 'version = "9.8.7"')
    built(tmp_path)
    for file in (file for file in html.parent.rglob("*") if file.is_file()):
        assert "abb-zeichen" not in file.name
        assert file.suffix != ".svg" or b"abb-zeichen" not in file.read_bytes()
    assert list(parse_file(html / "abbildungen/abbildungen.bib").entries) == LABELS[1:]
    assert len(Presentation(html / "abbildungen/abbildungen.pptx").slides) == 2
    # Without an owner's settings, no default stands in.
    expected = f"Ein Schema. Abb. 3.4.1 {BOOK.replace(VERSION, '9.8.7')}"
    assert citations(html / "book/seite.html", "abb-schema")[0] == expected


def test_a_figure_that_cannot_be_cited_fails_the_build(tmp_path):
    pages = {
        "index": "# Start\n" + cell("abb-a", "**A.**", credit="erfunden"),
        "label": "# Label\n" + cell("abb-größe/2", "**B.**"),
        "titel": "# Titel\n" + cell("abb-c", "Wie {numref}`abb-a`. Nur anders."),
        "datei": "# Datei\n```{figure} bild.png\n:name: abb-d\n```",
    }
    small_project(tmp_path, **pages)
    Image.new("RGB", (4, 4)).save(tmp_path / "book/bild.png")
    result = build(tmp_path)
    assert result.returncode != 0
    causes = [
        "kennt: tumours, simulated",
        "a–z",
        "keinen Verweis",
        "Alternativtext fehlt. Die Bild",
    ]
    for page, cause in zip(pages, causes, strict=True):
        assert any(f"{page}.md" in line and cause in line for line in result.stdout.splitlines())


def test_on_paper_the_gallery_is_a_list(tmp_path):
    need_tex()
    small_project(tmp_path, index=GALLERY, seite=f"# Seite\n{REST}")
    latex = tmp_path / "_build/latex"
    latex.mkdir(parents=True)
    (removed := latex / f"{'a' * 64}.pdf").touch()
    built(tmp_path, "--builder", "latex")
    source = "".join(file.read_text("utf-8") for file in latex.glob("*.tex"))
    assert r" Ein Schema \dotfill\pageref{\detokenize{book/seite:abb-schema}}" in source
    assert r"\label{\detokenize{book/seite:abb-schema}}" in source
    assert source.count(r"\sphinxincludegraphics") == len(list(latex.glob("*.pdf"))) == 2
    assert not removed.exists()


@pytest.fixture
def server(site):
    with serve(site) as address:
        yield address


@pytest.mark.parametrize("served", [False, True])
def test_copying_by_keyboard(site, server, visit, served):
    page = visit(f"{server}/book/seite.html" if served else site / "book/seite.html").page
    page.evaluate("delete Navigator.prototype.clipboard")  # as on a server without HTTPS
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<textarea id=paste></textarea>')")
    figure = page.locator("#abb-zeichen")
    figure.locator("summary").press("Enter")
    link = f"{ADDRESS}/book/seite.html#abb-zeichen"
    expected = [link, *citations(site / "book/seite.html", "abb-zeichen")]
    for position, name in enumerate(["Link", "Zitat", "BibTeX", "LaTeX", "Beamer-Folie"]):
        button = figure.get_by_role("button", name=f"{name} kopieren")
        button.press("Enter")
        expect(figure.get_by_role("status").nth(position)).to_have_text("Kopiert.")
        expect(button).to_be_focused()
        page.locator("#paste").clear()
        page.locator("#paste").press("ControlOrMeta+v")
        expect(page.locator("#paste")).to_have_value(expected[position])


def test_downloading(site, server, visit):
    page = visit(f"{server}/book/seite.html").page
    page.click("#abb-zeichen summary")
    for suffix in ("svg", "pdf", "png", "csv"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Abb. 3.4.1 als {suffix.upper()}").click()
        file = site / "abbildungen" / download.value.suggested_filename
        assert file.name == f"abb-zeichen.{suffix}"
        assert download.value.path().read_bytes() == file.read_bytes()


def test_enlarging_on_a_phone(site, visit):
    page = visit(site / "book/seite.html", width=360).page
    page.click("#abb-zeichen summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    opener = page.get_by_role("link", name="Abb. 3.4.1 vergrößern")
    opener.press("Enter")
    dialog = page.get_by_role("dialog", name="Abb. 3.4.1")
    assert dialog.get_by_role("img", name=ALT).bounding_box()["width"] >= 2 * 360
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('.figure-dialog div').scrollLeft > 0")
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    page.wait_for_function("!history.state?.enlarged")
    page.click("#abb-zeichen img")
    page.go_back()
    expect(dialog).to_be_hidden()
    page.click("#abb-zeichen img")
    dialog.get_by_role("button", name="Schließen").click()
    expect(dialog).to_be_hidden()


def test_the_gallery_filters_by_title_caption_and_section(site, visit):
    page = visit(site / "book/index.html").page
    for words, found in [
        ("groesse", 1),
        ("ZUFALL gewürfelt", 1),
        ("Seite", 3),
        ("3.4.2", 1),
        ("q", 0),
    ]:
        page.get_by_label("Abbildung suchen").fill(words)
        expect(page.locator(".gallery > li:visible")).to_have_count(found)
        expect(page.locator(".gallery-filter [role=status]")).to_have_text(f"{found} von 3")
    expect(page.locator(".gallery-page")).to_be_hidden()


def test_the_books_figures_keep_their_labels_numbers_and_pages(book):
    committed = (ROOT / "book/abbildungen.txt").read_text("utf-8").splitlines()
    current = (book / "_build/abbildungen.txt").read_text("utf-8").splitlines()
    changes = [f"- {line}" for line in committed if line not in current]
    changes += [f"+ {line}" for line in current if line not in committed]
    assert not changes, "\n".join(
        [
            "The figures differ from book/abbildungen.txt:",
            *changes,
            "Citations rely on each line marked '-'. Restore it, or raise the version in",
            "pyproject.toml and note the change in CHANGELOG.md. Then renew the list:",
            "    make html && cp _build/abbildungen.txt book/",
        ]
    )


def test_the_books_figures_all_have_files_and_compile(html, tmp_path):
    pages = [read(page) for page in html.glob("book/*.html")]
    shown = [figure["id"] for page in pages for figure in page.select("figure[id^=abb-]")]
    assert sorted(shown) == sorted(parse_file(html / "abbildungen/abbildungen.bib").entries)
    with ThreadPoolExecutor() as pool:
        decks = pool.map(lambda ratio: as_beamer(html, tmp_path / str(ratio), ratio), (169, 43))
        assert "".join(as_article(html, tmp_path)).count("Quelle:") == len(shown)
        assert [len(frames) for frames in decks] == [len(shown), len(shown)]


def test_the_books_bibliography_compiles_with_biblatex(html, tmp_path):
    head = r"\documentclass{article}\usepackage{biblatex}\addbibresource{abbildungen.bib}"
    typeset(html, tmp_path, head, r"\nocite{*}\printbibliography", "pdflatex", "biber", "pdflatex")
    entries = parse_file(html / "abbildungen/abbildungen.bib").entries
    assert "".join(printed(tmp_path)).count("2027") == len(entries)
