"""All figures as a 16:9 presentation, one a slide."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

from pptx import Presentation
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from chapter.archive import zipped
from chapter.figures.citation import Book, Figure
from chapter.figures.pictures import FOR_SLIDES, best

WIDTH, HEIGHT = Pt(960), Pt(540)
# Left, top, width and height in points.
TITLE = (36, 12, 888, 66)
PICTURE = (36, 80, 888, 402)
CREDIT = (36, 486, 888, 46)


def place(shape: Any, box: tuple[float, ...]) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def widescreen() -> Any:
    """python-pptx's 4:3 template, reduced to one layout with a title, a picture and a text."""
    deck: Any = Presentation()
    for shape in deck.slide_master.placeholders:
        box = (shape.left, shape.top, shape.width, shape.height)
        stretch = WIDTH / deck.slide_width
        place(shape, tuple(x.pt * f for x, f in zip(box, (stretch, 1, stretch, 1), strict=True)))
    deck.slide_width, deck.slide_height = WIDTH, HEIGHT
    deck.element.sldSz.attrib.pop("type")
    for layout in list(deck.slide_layouts):
        if layout.name != "Picture with Caption":
            deck.slide_layouts.remove(layout)
    layout = deck.slide_layouts[0]
    layout.name = "Abbildung"
    title, picture, credit, *footer = layout.placeholders
    for shape in footer:
        shape.element.getparent().remove(shape.element)
    place(picture, PICTURE)
    for shape, box, size in ((title, TITLE, 26), (credit, CREDIT, 11)):
        place(shape, box)
        shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        shape.element.xpath(".//a:lvl1pPr/a:defRPr")[0].set("sz", str(100 * size))
    return deck


def write(frame: Any, text: str) -> Any:
    run = frame.paragraphs[0].add_run()
    run.text = text
    run.font.language_id = MSO_LANGUAGE_ID.GERMAN
    return run


def add_slide(deck: Any, figure: Figure) -> None:
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    title, frame, credit = slide.placeholders
    write(title.text_frame, figure.title)
    write(credit.text_frame, figure.source)
    if figure.url:
        write(credit.text_frame, " ")
        write(credit.text_frame, figure.url).hyperlink.address = figure.url
    write(slide.notes_slide.notes_text_frame, figure.caption)

    picture = frame.insert_picture(BytesIO(figure.files[best(figure.files, FOR_SLIDES)]))
    picture.name = figure.label
    picture.element.nvPicPr.cNvPr.set("descr", figure.alt)
    # A placeholder crops its picture to fill the frame. Show all of it, centred.
    picture.crop_left = picture.crop_right = picture.crop_top = picture.crop_bottom = 0
    left, top, room_across, room_down = PICTURE
    across, down = picture.image.size
    scale = min(room_across / across, room_down / down)
    width, height = scale * across, scale * down
    place(
        picture, (left + (room_across - width) / 2, top + (room_down - height) / 2, width, height)
    )


def presentation(book: Book, figures: list[Figure]) -> bytes:
    deck = widescreen()
    properties = deck.core_properties
    del properties._element[:]  # the template's author and dates
    properties.title, properties.author = book.title, book.byline[:255]
    properties.version, properties.language = book.version, "de-DE"
    for figure in figures:
        add_slide(deck, figure)
    file = BytesIO()
    deck.save(file)
    with ZipFile(file) as dated:
        return zipped({name: dated.read(name) for name in dated.namelist()})
