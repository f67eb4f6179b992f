"""A figure is citable whatever drew it; other pictures need nothing."""

import os
from zipfile import ZipFile

import pytest
import yaml
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from projects import built, need_tex, small_project

SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20">
<rect width="40" height="20" fill="#f00"/></svg>"""
FILES = {
    "abb-pyplot": {"svg", "pdf", "png"},
    "abb-raster": {"png"},
    "abb-geklebt": {"svg", "pdf", "png", "csv"},
    "abb-foto": {"jpg"},
    "abb-hochkant": {"jpg", "png"},
    "abb-skizze": {"svg", "png"},
    "abb-druck": {"pdf", "png"},
}


def cell(label, code):
    figure = {"name": label, "caption": "**Titel.** Mehr."}
    metadata = yaml.safe_dump({"mystnb": {"figure": figure, "image": {"alt": "Bild"}}})
    return f"```{{code-cell}}\n---\n{metadata}---\n{code}\n```\n"


def directive(kind, argument, label, options=""):
    return f"```{{{kind}}} {argument}\n:name: {label}\n:alt: Bild\n{options}\n**Titel.**\n```\n"


GLUE = """```{code-cell}
import pandas as pd
from myst_nb import glue
from evalxai.plots.chart import Chart
with Chart(pd.DataFrame({"x": [1]})) as chart:
    chart.ax.plot([1, 2])
glue("linie", chart, display=False)
```
"""
PAGE = [
    "# Seite\n",
    cell("abb-pyplot", "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.show()"),
    cell("abb-raster", "from IPython.display import Image\nImage('punkt.png')"),
    GLUE + directive("glue:figure", "linie", "abb-geklebt"),
    directive("figure", "foto.JPEG", "abb-foto", ":width: 50%\n:figclass: credit-simulated\n"),
    directive("figure", "hochkant.jpg", "abb-hochkant"),
    directive("figure", "skizze.svg", "abb-skizze"),
    directive("figure", "druck.pdf", "abb-druck"),
    "![](skizze.svg)\n\n```{figure} punkt.png\n```\n```{code-cell}\nplt.plot([1]);\n```",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    book = small_project(folder, index="# Start\n```{gallery}\n```", seite="\n".join(PAGE)) / "book"
    Image.new("RGB", (30, 20)).save(book / "punkt.png")
    Image.new("RGB", (30, 20)).save(book / "foto.JPEG")
    (turned := Image.Exif())[0x0112] = 6
    Image.new("RGB", (30, 20)).save(book / "hochkant.jpg", exif=turned)
    (book / "skizze.svg").write_text(SVG)
    Figure(figsize=(4, 2)).savefig(book / "druck.pdf")
    return built(folder)


def test_each_figure_offers_the_files_that_exist_and_its_snippets_name_one(project):
    site = project / "_build/html"
    page = BeautifulSoup((site / "book/seite.html").read_text("utf-8"), "html.parser")
    packed = ZipFile(site / "abbildungen/abbildungen.zip").namelist()
    for label, suffixes in FILES.items():
        assert {file.suffix[1:] for file in site.glob(f"abbildungen/{label}.*")} == suffixes
        for snippet in page.select(f"#{label} .figure-citation pre")[2:]:
            file = snippet.text.partition("keepaspectratio]{")[2].partition("}")[0]
            assert file in packed and not file.endswith(".svg")
    sources = [image["src"] for image in page.select("article img")]
    assert len(sources) == len(FILES) + 3
    assert all((site / "book" / file).exists() and file[-3:] != "pdf" for file in sources)
    assert "50%" in page.select_one("#abb-foto img")["style"]
    assert "simuliert" in page.select_one("#abb-foto pre").text
    assert "Daten" not in page.select_one("#abb-pyplot pre").text


def test_each_figure_has_a_slide_the_right_way_up(project):
    site = project / "_build/html"
    slides = Presentation(site / "abbildungen/abbildungen.pptx").slides
    pictures = {slide.shapes[1].name: slide.shapes[1] for slide in slides}
    assert list(pictures) == list(FILES)
    assert pictures["abb-hochkant"].height > pictures["abb-hochkant"].width
    sketch = Image.open(site / "abbildungen/abb-skizze.png")
    assert sketch.size == (1920, 960) and sketch.getpixel((900, 400))[:3] == (255, 0, 0)


def test_the_pdf_takes_them_all(project):
    need_tex()
    built(project, "--builder", "pdflatex", env=os.environ | {"LATEXMKOPTS": "-xelatex -silent"})
    text = "".join(p.extract_text() for p in PdfReader(project / "_build/latex/kapitel.pdf").pages)
    assert all(f"3.4.{number}" in text for number in range(1, len(FILES) + 1))
