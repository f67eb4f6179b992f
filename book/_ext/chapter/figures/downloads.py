"""Write the figures' files."""

from pathlib import Path

from sphinx.application import Sphinx

from chapter.archive import zipped
from chapter.figures.catalogue import Catalogue
from chapter.figures.slides import slides

FOLDER = "abbildungen"


def write_files(catalogue: Catalogue, app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    figures = [
        catalogue.figures[label] for label in catalogue.entries if label in catalogue.figures
    ]
    files = {f"{f.label}.{suffix}": content for f in figures for suffix, content in f.files.items()}
    files["abbildungen.bib"] = "\n".join(f"{f.bibtex}\n" for f in figures).encode()
    citations = "\n".join(f"{f.label}\n{f.text}\n" for f in figures).encode()
    files["abbildungen.zip"] = zipped(files | {"zitate.txt": citations})
    files["abbildungen.pptx"] = slides(catalogue.book, figures)
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    # What citations rely on; a test compares it with the committed book/abbildungen.txt.
    index = "".join(f"{f.number}\t{f.link}\n" for f in figures)
    Path(app.doctreedir).with_name("abbildungen.txt").write_bytes(index.encode())
