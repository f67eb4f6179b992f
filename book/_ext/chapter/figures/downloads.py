"""Write the figures' files, each alone and all together."""

from pathlib import Path

from sphinx.application import Sphinx

from chapter.archive import zipped
from chapter.figures.catalogue import Catalogue
from chapter.figures.citation import Figure
from chapter.figures.pictures import Files

FOLDER = "abbildungen"


def named(figure: Figure) -> Files:
    return {f"{figure.label}.{suffix}": content for suffix, content in figure.files.items()}


def write(app: Sphinx, files: Files) -> None:
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def write_own_files(app: Sphinx, figure: Figure) -> None:
    write(app, named(figure))


def write_collections(catalogue: Catalogue, app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html" or app.config.chapter_draft:
        return
    from chapter.figures.slides import presentation  # python-pptx is slow to import

    figures = list(catalogue.figures.values())
    texts = {
        "abbildungen.bib": "\n".join(f"{f.bibtex}\n" for f in figures).encode(),
        "abbildungen-beamer.tex": "\n".join(f"{f.beamer}\n" for f in figures).encode(),
    }
    packed = {name: content for f in figures for name, content in named(f).items()} | texts
    packed["zitate.txt"] = "\n".join(f"{f.label}\n{f.text}\n" for f in figures).encode()
    write(app, texts | {"abbildungen.zip": zipped(packed)})
    write(app, {"abbildungen.pptx": presentation(catalogue.book, figures)})
    # What citations rely on; a test compares it with the committed book/abbildungen.txt.
    index = "".join(f"{f.number}\t{f.link}\n" for f in figures)
    Path(app.doctreedir).with_name("abbildungen.txt").write_bytes(index.encode())
