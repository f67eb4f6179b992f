"""With `hide_solutions`, no format gives a solution away, and no number moves."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from projects import article, built, cell, figure, need_tex, settings, site, small_project

PAGE = f"""# Aufgaben

```{{code-cell}}
:tags: [remove-cell]
given = 6
secret = "geheimwert"
```

:::{{exercise}} Erste
:label: auf-eins
Rechnen Sie; siehe {{ref}}`die Lösung <loesung-eins>`.
:::

::::{{solution}} auf-eins
:label: loesung-eins
Geheimtext {{eval}}`secret`, {{download}}`geheim.txt`.

$$ geheimformel $$ (eq-innen)

:::{{table}} Geheimtabelle
| a |
|---|
| 1 |
:::
::::

:::{{exercise}} Zweite
:label: auf-zwei
Zeichnen Sie.
:::

:::{{solution-start}} auf-zwei
:::

Geheimweg

{cell("print('geheimcode', given)")}

{figure(name="abb-innen", caption="Geheimbild.", alt="Geheimachsen.")}

:::{{solution-end}}
:::

{cell("print(given)")}

{figure(name="abb-danach")}

$$ x $$ (eq-danach)

:::{{table}} Danach
| a |
|---|
| 1 |
:::

```{{gallery}}
```
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = small_project(tmp_path_factory.mktemp("hidden"), index="# Start", aufgaben=PAGE)
    (folder / "book/geheim.txt").write_text("geheim")
    with settings(folder) as config:
        config["sphinx"]["config"]["hide_solutions"] = True
    return built(folder)


def unpacked(files):
    for name, content in files.items():
        if name.endswith((".zip", ".pptx")):
            with ZipFile(BytesIO(content)) as archive:
                yield from unpacked({part: archive.read(part) for part in archive.namelist()})
        else:
            yield name, content


def test_no_file_of_the_site_holds_a_solution(project):
    files = list(unpacked(site(project)))
    assert "aufgaben.ipynb" in dict(files)
    assert [name for name, content in files if b"geheim" in content.lower()] == []
    assert [name for name, _ in files if "abb-innen" in name or "loesungen" in name] == []


def test_the_exercises_and_later_numbers_stay(project):
    page = article(project, "aufgaben")
    for text in ("Aufgabe 3.4.2", "Zeichnen Sie", "Abb. 3.4.2", "Tab. 3.4.2", "(3.4.2)"):
        assert text in page.text
    assert not page.select(".solution") and page.find(id="loesung-eins")


def test_the_pdf_holds_no_solution(project):
    need_tex()
    files = list((built(project, "--builder", "latex") / "_build/latex").glob("*.tex"))
    assert len(files) >= 2
    for text in (file.read_text("utf-8") for file in files):
        assert "Zeichnen Sie" in text and "geheim" not in text.lower() and "Lösungen" not in text
