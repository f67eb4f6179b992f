"""Read _config.yml: load and set what the book relies on, and refuse what it cannot honour.

Jupyter Book hands most of its settings to its own theme, which this book replaces. They would be
lost without a word, so they are taken from the file itself.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import yaml
from jupyter_book.config import PATH_YAML_DEFAULT
from sphinx.application import Sphinx

from chapter.checks import BookError

# In place of Jupyter Book's list, whose theme and scripts would only slow the build and the pages.
EXTENSIONS = [
    "jupyter_book",
    "myst_nb",
    "sphinx.ext.intersphinx",
    "sphinx_comments",  # idle, but Jupyter Book insists on passing it a setting
    "sphinx_copybutton",
    "sphinx_design",
    "sphinx_exercise",
    "sphinx_external_toc",
    "sphinxcontrib.bibtex",
]

# Sphinx's settings. The owner's own replace a single value, and extend a list or a mapping.
DEFAULTS: dict[str, Any] = {
    "nitpicky": True,
    "suppress_warnings": ["design.card_legacy", "myst.domains", "mystnb.unknown_mime_type"],
    "myst_enable_extensions": ["colon_fence", "deflist", "dollarmath"],
    "html_theme": "chapter",
    "html_static_path": ["book/_static"],  # copied only: each feature adds its files to its pages
    "html_copy_source": False,
    "html_use_index": False,
    "html_permalinks_icon": "#",
    "html_secnumber_suffix": " ",
    "numfig_secnum_depth": 0,
    "numfig_format": {
        "figure": "Abb. %s",
        "table": "Tab. %s",
        "code-block": "Code %s",
        "section": "Abschnitt %s",
    },
    "bibtex_default_style": "german",
    "bibtex_reference_style": "german",
    "nb_render_markdown_format": "myst",
    "nb_code_prompt_show": "Code zeigen",
    "nb_code_prompt_hide": "Code verbergen",
    "mathjax3_config": {
        "chtml": {"mtextInheritFont": True, "matchFontHeight": False, "scale": 1.04},
        "options": {"enableMenu": False},  # it is English, and its speech comes from another host
    },
}

# Of Jupyter Book's settings. Any other must be off or keep its default.
HONOURED = {
    "": "title author copyright logo exclude_patterns only_build_toc_files bibtex_bibfiles",
    "execute": "execute_notebooks timeout allow_errors exclude_patterns stderr_output",
    "parse": "myst_enable_extensions myst_url_schemes myst_substitutions myst_dmath_double_inline",
    "html": "baseurl favicon extra_footer announcement home_page_in_navbar "
    "use_repository_button use_issues_button use_edit_page_button",
    "repository": "url branch path_to_book",
    "sphinx": "extra_extensions local_extensions recursive_update config",
}
# These must be spelled out: Jupyter Book or Sphinx acts on them before any extension is loaded.
REQUIRED = {
    "html.use_multitoc_numbering": False,
    "latex.latex_engine": "xelatex",
    "latex.use_jupyterbook_latex": False,
    "sphinx.config.language": "de",
}
# Sphinx itself reports a setting that it does not know. These it knows, but the book decides them.
DECIDED = """
    html_theme html_copy_source html_use_index html_sidebars html_last_updated_fmt
    html_use_opensearch html_show_copyright html_show_sourcelink html_show_sphinx pygments_style
    mathjax_path comments_config exercise_style latex_engine latex_elements latex_documents
    latex_additional_files latex_logo latex_table_style latex_theme latex_toplevel_sectioning
"""


def config_file(app: Sphinx) -> Path:
    command = click.get_current_context(silent=True)
    return Path((command and command.params.get("config")) or Path(app.srcdir, "_config.yml"))


def leaves(settings: dict[str, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting by its full name, such as "html.analytics.google_analytics_id"."""
    for key, value in settings.items():
        name = f"{section}.{key}".removeprefix(".")
        if isinstance(value, dict) and not is_honoured(name):
            yield from leaves(value, name)
        else:
            yield name, value


def is_honoured(name: str) -> bool:
    section, _, key = name.rpartition(".")
    return key in HONOURED.get(section, "").split()


def refusals(given: dict[str, Any]) -> Iterator[str]:
    stock = dict(leaves(yaml.safe_load(PATH_YAML_DEFAULT.read_text("utf-8"))))
    for_sphinx = given.get("sphinx.config") or {}
    named = given | {f"sphinx.config.{key}": value for key, value in for_sphinx.items()}
    for name, value in REQUIRED.items():
        if named.get(name) != value:
            yield f"{name}: Dieses Buch braucht hier den Wert {str(value).lower()}."
    for name, value in given.items():
        if value and value != stock.get(name) and not is_honoured(name) and name not in REQUIRED:
            yield f"{name}: Diese Einstellung kann das Buch nicht umsetzen. Entfernen Sie sie."
    for key in DECIDED.split():
        if key in for_sphinx and for_sphinx[key] != DEFAULTS.get(key):
            yield f"sphinx.config.{key}: Das legt das Buch selbst fest. Entfernen Sie die Angabe."
    if (url := given.get("repository.url")) and not str(url).startswith(("https://", "http://")):
        yield "repository.url: Die Adresse muss mit https:// beginnen."


def set_defaults(app: Sphinx, given: dict[str, Any]) -> None:
    config, own = app.config, given.get("sphinx.config") or {}
    for name, value in DEFAULTS.items():
        if isinstance(value, list):
            config[name] = list(dict.fromkeys([*value, *config.overrides.get(name, [])]))
        elif isinstance(value, dict):
            config[name] = value | own.get(name, {})
        elif name not in own:
            config[name] = value
    config.html_theme_options = own.get("html_theme_options", {})  # not those for the stock theme
    if "parse.myst_dmath_double_inline" in given:
        config.myst_dmath_double_inline = given["parse.myst_dmath_double_inline"]
    if config.myst_substitutions:
        config.myst_enable_extensions.append("substitution")


def setup(app: Sphinx) -> None:
    file = config_file(app)
    given = dict(leaves(yaml.safe_load(file.read_text("utf-8"))))
    if refused := list(refusals(given)):
        raise BookError("\n".join(f"{file.name}, {reason}" for reason in refused))
    app.add_config_value("chapter_settings", given, "env")
    extra = given.get("sphinx.extra_extensions") or []
    extra = [extra] if isinstance(extra, str) else extra
    for extension in [*EXTENSIONS, *extra, *(given.get("sphinx.local_extensions") or {})]:
        if extension != __package__:
            app.setup_extension(extension)
    set_defaults(app, given)
