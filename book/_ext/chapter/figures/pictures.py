"""A picture's files, by suffix: from a cell's output or from disk, and as PNG where need be."""

import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from PIL import Image, ImageOps
from sphinx.transforms.post_transforms.images import ImageConverter

Files = dict[str, bytes]

SVG, PDF, PNG, JPEG = "image/svg+xml", "application/pdf", "image/png", "image/jpeg"
SUFFIXES = {SVG: "svg", PDF: "pdf", PNG: "png", JPEG: "jpg", "image/gif": "gif"}
# What each use can take, best first.
FOR_BROWSER = ("svg", "gif", "webp", "jpg", "png")
FOR_LATEX = ("pdf", "png", "jpg")
FOR_SLIDES = ("png", "jpg")
PNG_WIDTH = 1920
PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def best(files: Files, suffixes: tuple[str, ...]) -> str:
    return next(suffix for suffix in suffixes if suffix in files)


def from_output(bundle: dict[str, str]) -> Files:
    return {
        suffix: bundle[kind].encode() if kind == SVG else b64decode(bundle[kind])
        for kind, suffix in SUFFIXES.items()
        if kind in bundle
    }


def from_disk(paths: list[Path]) -> Files:
    return {path.suffix[1:].lower().replace("jpeg", "jpg"): path.read_bytes() for path in paths}


def as_png(suffix: str, content: bytes) -> bytes:
    """Few books need the converters, so they are imported late."""
    if suffix == "svg":
        import resvg_py

        fonts = {f"{kind}_family": "DejaVu Sans" for kind in ("font", "sans_serif", "serif")}
        options: dict[str, Any] = {"width": PNG_WIDTH, "dpi": 96, "font_dirs": [dejavu()], **fonts}
        return bytes(resvg_py.svg_to_bytes(content.decode("utf-8-sig"), **options))
    if suffix == "pdf":
        import pypdfium2

        page = pypdfium2.PdfDocument(content)[0]
        image = page.render(scale=PNG_WIDTH / page.get_width()).to_pil()
    else:
        image = ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGBA")
    image.save(file := BytesIO(), "png")
    return file.getvalue()


def dejavu() -> str:
    """A font that every installation has, for text whose own font is missing."""
    import matplotlib

    return str(Path(matplotlib.get_data_path(), "fonts", "ttf"))


def with_raster(files: Files) -> Files:
    """PowerPoint takes only PNG and JPEG, and like LaTeX ignores that a camera was turned."""
    if "png" in files or ("jpg" in files and not is_turned(files["jpg"])):
        return files
    return files | {"png": as_png(*next(iter(files.items())))}


def is_turned(photo: bytes) -> bool:
    return Image.open(BytesIO(photo)).getexif().get(0x0112, 1) != 1


def pixels(suffix: str, content: bytes) -> dict[str, int]:
    """The size that a browser gives the image, so that it can keep the space free."""
    if suffix != "svg":
        image = Image.open(BytesIO(content))
        size = ImageOps.exif_transpose(image).size if suffix == "jpg" else image.size
        return dict(zip(("width", "height"), size, strict=True))
    _, root = next(ElementTree.iterparse(BytesIO(content), ["start"]))
    lengths = {side: re.match(r"([\d.]*)(.*)", root.get(side, "")) for side in ("width", "height")}
    return {
        side: round(float(length[1]) * PIXELS_PER[length[2]])
        for side, length in lengths.items()
        if length and length[1] and length[2] in PIXELS_PER
    }


class ToPng(ImageConverter):
    """For any picture that the builder cannot show, such as an SVG in the PDF."""

    conversion_rules = [(kind, PNG) for kind in (SVG, PDF, "image/gif", "image/webp")]  # noqa: RUF012

    def is_available(self) -> bool:
        return True

    def convert(self, _from: str, _to: str) -> bool:
        Path(_to).write_bytes(as_png(*from_disk([Path(_from)]).popitem()))
        return True
