"""German citations, "(Hanley und McNeil 1982)", and the entries that they point to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from pybtex.backends import plaintext
from pybtex.database import Entry, Person
from pybtex.richtext import HRef, Text
from pybtex.style import template as t
from pybtex.style.formatting import BaseStyle
from pybtex.style.labels import BaseLabelStyle
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

OTHERS = Person("others")  # as in "Pedregosa, F. and others"
ET_AL = "\xa0et\xa0al."


def short_names(entry: Entry) -> Text:
    people = entry.persons.get("author") or entry.persons.get("editor")
    if not people:
        raise t.FieldIsMissing("author", entry)
    names = [Text(" ").join(p.rich_prelast_names + p.rich_last_names) for p in people]
    return names[0] + ET_AL if len(names) > 2 or OTHERS in people else Text(" und ").join(names)


@t.node
def cited_names(children: Any, data: Any) -> Text:
    return short_names(data["entry"])


@t.node
def all_names(children: Any, data: Any, role: str) -> Text:
    people = data["entry"].persons.get(role)
    if not people:
        raise t.FieldIsMissing(role, data["entry"])
    names = [data["style"].format_name(person) for person in people if person != OTHERS]
    if OTHERS in people:
        return t.join(sep=", ")[names].format() + ET_AL
    return t.join(sep=", ", sep2=" und ", last_sep=" und ")[names].format()


def doi_link(doi: str) -> HRef:
    return HRef(f"https://doi.org/{quote(doi)}", f"doi:{doi}")


class Labels(BaseLabelStyle):
    def format_labels(self, sorted_entries: Iterable[Entry]) -> list[str]:
        return [f"{short_names(e)} {e.fields.get('year', 'o. J.')}" for e in sorted_entries]


class Entries(BaseStyle):
    """One pattern serves every kind of entry: a missing field drops out with its wording."""

    default_label_style = Labels
    default_sorting_style = "author_year_title"

    def get_article_template(self, entry: Entry) -> t.Node:
        def part(name: str, before: str = "", after: str = "") -> t.Node:
            return t.optional[before, t.field(name), after]

        editors = t.join[all_names("editor"), " (Hrsg.)"]
        return t.words[
            t.join[t.first_of[t.optional[all_names("author")], editors], ":"],
            t.sentence[t.field("title")],
            t.sentence[
                t.optional["In: ", t.optional[editors, ": "], t.tag("em")[t.field("booktitle")]],
                t.words[
                    t.tag("em")[part("journal")], t.join[part("volume"), part("number", "(", ")")]
                ],
                part("series"),
                part("edition", after=".\xa0Aufl."),
                part("publisher"),
                part("institution"),
                part("school"),
                part("howpublished"),
                part("pages", "S.\xa0"),
                part("eid", "Artikel\xa0"),
                t.field("year"),
            ],
            t.sentence[part("note"), part("isbn", "ISBN ")],
            t.first_of[
                t.optional_field("doi", raw=True, apply_func=doi_link),
                t.optional_field("url", raw=True, apply_func=lambda url: HRef(url, url)),
            ],
        ]

    get_book_template = get_inbook_template = get_incollection_template = get_article_template
    get_inproceedings_template = get_misc_template = get_techreport_template = get_article_template
    get_mastersthesis_template = get_phdthesis_template = get_article_template


class Names(PersonStyle):
    def author_or_editor_or_title(self, full: bool) -> t.Node:
        return cited_names


def round_brackets() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class Citations(AuthorYearReferenceStyle):
    bracket_textual: BracketStyle = field(default_factory=round_brackets)
    bracket_parenthetical: BracketStyle = field(default_factory=round_brackets)
    person: PersonStyle = field(default_factory=Names)
    author_year_sep: str = " "


def setup(app: Sphinx) -> None:
    pybtex.plugin.register_plugin("pybtex.style.formatting", "german", Entries)
    # Otherwise pybtex searches all installed packages for it, at each citation.
    pybtex.plugin.register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    sphinxcontrib.bibtex.plugin.register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "german", Citations
    )
