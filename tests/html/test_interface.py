import re
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from evalxai.plots import style
from projects import ROOT, built, settings, small_project

ENGLISH = re.compile(r"\b(toggle|link to|this|main|search|copy|next|previous|skip|ctrl)\b", re.I)

PAGE = r"""# Probe

Erst {cite:p}`youden1950,hanley1982`, dann {cite:t}`pedregosa2011` und $\boldsymbol{x}$.

$$ LONG $$ (eq-lang)

| WIDE | WIDE |
|---|---|
| 1 | 2 |

:::{exercise} Rechnen
:label: aufgabe
Wie viel?
:::

:::{solution} aufgabe
:class: dropdown
Genau sieben.
:::

:::{dropdown} Auflösung
Eher acht.
:::

```{bibliography}
:all:
```
""".replace("LONG", " + ".join("abcdefghijklmnopqrstuvwxyz")).replace("WIDE", "1234567890" * 3)


def parse(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def text(element):
    return " ".join(element.get_text().split())


@pytest.fixture(scope="module")
def pages(html):
    return {file: parse(file) for file in html.rglob("*.html")}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """One page with all the markup that the theme changes, by an owner who has set everything."""
    folder = small_project(tmp_path_factory.mktemp("interface"), index=PAGE)
    with settings(folder) as config:
        config |= {"author": "A. <b>Eins and B. Zwei", "copyright": "2030"}
        config["sphinx"]["config"]["chapter_licence"] = "X & Y"
    return built(folder) / "_build/html/book/index.html"


def test_the_pages_use_the_colours_of_the_figures():
    css = (ROOT / "book/_static/colours.css").read_text("utf-8")
    colours = re.findall(r"--(?:class|chart)-([a-z]+): (#\w+)", css)
    assert len(colours) == 5
    for name, colour in colours:
        assert colour.upper() == getattr(style, name.upper())


def test_every_link_within_the_book_arrives(pages):
    ids = {file: [e["id"] for e in page.select("[id]")] for file, page in pages.items()}
    broken = []
    for file, page in pages.items():
        assert len(ids[file]) == len(set(ids[file])), file.name
        for element in page.select("[href], [src], [action]"):
            url = urlsplit(element.get("href") or element.get("src") or element.get("action", ""))
            if url.scheme:
                continue
            target = (file.parent / unquote(url.path)).resolve() if url.path else file
            if not target.is_file() or (url.fragment and unquote(url.fragment) not in ids[target]):
                broken.append((file.name, url.geturl()))
    assert broken == []


def test_labels_and_tooltips_are_german(pages):
    labels = {
        element[name]
        for page in pages.values()
        for name in ("title", "aria-label", "placeholder")
        for element in page.select(f"[{name}]:not(.bibtex-citation a)")  # those quote titles
    }
    assert "Link zu dieser Stelle" in labels
    assert [label for label in labels if ENGLISH.search(label)] == []


def test_boxes_have_german_titles(pages):
    titles = {text(title) for page in pages.values() for title in page.select(".admonition-title")}
    assert "Lösung" in titles
    assert [t for t in titles if re.match(r"(Solution|Exercise|Hint|Note)\b", t)] == []


def test_the_footer_names_only_what_the_owner_has_set(book, html, sample):
    config = yaml.safe_load((book / "_config.yml").read_text("utf-8"))
    footer = text(parse(html / "search.html").footer)
    assert ("©" in footer) == bool(config["copyright"])
    assert all(part.strip() for part in footer.split("·"))
    assert text(parse(sample).footer) == (
        f"{config['title']} · A. <b>Eins und B. Zwei · © 2030 · Lizenz: X & Y"
    )


def test_citations_are_german(sample):
    assert "Erst (Hanley und McNeil 1982; Youden 1950), dann Pedregosa et al. (2011) und" in text(
        parse(sample).article
    )


def test_the_bibliography_is_german(sample):
    entries = {text(e.span).strip("[]"): e.p for e in parse(sample).select("div.citation")}
    assert text(entries["Russell und Norvig 2020"]) == (
        "S. Russell und P. Norvig: Artificial Intelligence: A Modern Approach. "
        "4. Aufl., Pearson, 2020. ISBN 978-0-13-461099-3."
    )
    assert text(entries["Elkan 2001"]) == (
        "C. Elkan: The Foundations of Cost-Sensitive Learning. "
        "In: Proc. 17th IJCAI, S. 973–978, 2001."
    )
    assert "In: Kuhn und Tucker (Hrsg.): Contributions" in text(entries["Shapley 1953"])
    assert text(entries["Pedregosa et al. 2011"]).startswith("F. Pedregosa et al.: ")

    doi = "10.1002/1097-0142(1950)3:1<32::AID-CNCR2820030106>3.0.CO;2-3"
    link = entries["Youden 1950"].a
    assert text(link) == f"doi:{doi}"
    assert unquote(link["href"]) == f"https://doi.org/{doi}" and "<" not in link["href"]


def test_boxes_unfold_without_javascript(visit, sample):
    page = visit(sample, javascript=False).page
    for title, content in [("Lösung", "Genau sieben."), ("Auflösung", "Eher acht.")]:
        expect(page.get_by_text(content)).to_be_hidden()
        page.locator("summary").get_by_text(title, exact=True).click()
        expect(page.get_by_text(content)).to_be_visible()


def test_wide_formulas_and_tables_scroll_within_themselves(visit, sample):
    page = visit(sample, width=360).page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for selector in ("div.math > mjx-container", ".scroller"):
        box = page.locator(selector)
        expect(box).to_have_attribute("tabindex", "0")
        box.press("ArrowRight")
        expect(box).not_to_have_js_property("scrollLeft", 0)
