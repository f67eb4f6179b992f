"""The setting `author` as a list of names, and a name as BibTeX needs it."""

import re
import unicodedata

from chapter.figures.captions import escape

# What Jupyter Book and Sphinx put in when _config.yml names no author.
NO_AUTHOR = {"The Jupyter Book community", "Author name not set", "unknown"}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
PARTICLES = {"von", "vom", "van", "zu", "zur", "de", "den", "der", "del", "di", "da", "la", "le"}
INITIALS = re.compile(r"(?:[^\W\d]\.-?)+")
INSTITUTION = re.compile(
    r"schule|universit|institut|fakultät|fachbereich|lehrstuhl|akademie|zentrum|gruppe|verlag"
    r"|gesellschaft|stiftung|verein|projekt|college|school|department|gmbh|team\b|\blab(or)?\b|\buni\b",
    re.IGNORECASE,
)


def is_person(name: str) -> bool:
    """Plainly "Given Surname" or "Surname, Given". Any other name is best left as it is."""

    def fits(word: str) -> bool:
        letters = re.sub("['’-]", "", word)
        is_name = letters.isalpha() and letters[0].isupper() and not letters.isupper()
        return is_name or word in PARTICLES or bool(INITIALS.fullmatch(word))

    sides = [side.split() for side in name.split(",")]
    words = [word for side in sides for word in side]
    full = [[w for w in side if w not in PARTICLES and "." not in w] for side in sides]
    is_list = len(sides) > 2 or (len(sides) == 2 and min(map(len, full)) > 1)
    return len(words) > 1 and all(map(fits, words)) and not (is_list or INSTITUTION.search(name))


def split(setting: str) -> list[str]:
    """Names are joined by "and" or ";", and those of persons also by "und"; braces protect one."""
    names: list[str] = []
    for part in re.split(r"(?: and |;)(?![^{]*\})", unicodedata.normalize("NFC", setting)):
        rest = part.strip()
        while True:
            first, _, others = rest.partition(" und ")
            listed = first.split(", ")
            persons = listed if all(map(is_person, listed)) else [first]
            if not (others and is_person(persons[0])):
                break
            names += persons
            rest = others
        names.append(rest)
    return [name for name in names if name and name not in NO_AUTHOR]


def plain(name: str) -> str:
    return name.removeprefix("{").removesuffix("}")


def for_bibtex(name: str) -> str:
    """BibTeX abbreviates and sorts by bytes, so accents become commands."""
    letters = unicodedata.normalize("NFD", escape(plain(name))).replace("ß", r"{\ss}")
    marked = re.sub(
        f"(\\w)([{''.join(ACCENTS)}])", lambda m: rf"{{\{ACCENTS[m[2]]}{{{m[1]}}}}}", letters
    )
    tex = unicodedata.normalize("NFC", marked)
    return tex if is_person(name) else protected(tex)


def protected(tex: str) -> str:
    """Braces keep BibTeX from changing a text, unless a command opens the group."""
    return "{" + ("{}" if tex.startswith("\\") else "") + tex + "}"
