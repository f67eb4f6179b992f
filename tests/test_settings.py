"""A setting is honoured or refused by name."""

import pytest
import yaml
from jupyter_book.config import PATH_YAML_DEFAULT

from chapter.settings import leaves, refusals
from projects import ROOT, build, small_project


def settings_of(file):
    return dict(leaves(yaml.safe_load(file.read_text("utf-8"))))


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ("launch_buttons: {thebe: true}", "launch_buttons.thebe"),
        ("launch_buttons: {colab_url: 'https://example.org'}", "launch_buttons.colab_url"),
        ("html: {comments: {hypothesis: true}}", "html.comments.hypothesis"),
        ("html: {comments: {utterances: {repo: a/b}}}", "html.comments.utterances.repo"),
        ("html: {analytics: {google_analytics_id: G-1}}", "html.analytics.google_analytics_id"),
        ("html: {extra_navbar: Text}", "html.extra_navbar"),
        ("html: {extra_foter: Text}", "html.extra_foter"),
        ("html: {use_multitoc_numbering: true}", "html.use_multitoc_numbering"),
        ("latex: {latex_engine: pdflatex}", "latex.latex_engine"),
        ("latex: {latex_documents: {targetname: a.tex}}", "latex.latex_documents.targetname"),
        ("execute: {run_in_temp: true}", "execute.run_in_temp"),
        ("repository: {url: example.org/a}", "repository.url"),
        ("sphinx: {config: {language: en}}", "sphinx.config.language"),
        ("sphinx: {config: {language: de, html_theme: alabaster}}", "sphinx.config.html_theme"),
        ("sphinx: {config: {language: de, latex_elements: {}}}", "sphinx.config.latex_elements"),
    ],
)
def test_what_the_book_cannot_honour_is_refused_by_name(change, name):
    given = settings_of(ROOT / "_config.yml") | dict(leaves(yaml.safe_load(change)))
    assert [reason.partition(":")[0] for reason in refusals(given)] == [name]


def test_jupyter_books_defaults_may_be_spelled_out():
    assert list(refusals(settings_of(PATH_YAML_DEFAULT) | settings_of(ROOT / "_config.yml"))) == []


def test_a_refusal_ends_the_build_and_names_the_file_in_use(tmp_path):
    text = (small_project(tmp_path, index="# Start") / "_config.yml").read_text("utf-8")
    (tmp_path / "kurs.yml").write_text(f"{text}\nlaunch_buttons: {{thebe: true}}\n", "utf-8")
    result = build(tmp_path, "--config", "kurs.yml")
    assert result.returncode == 1 and "Traceback" not in result.stdout
    assert "kurs.yml, launch_buttons.thebe: Diese Einstellung" in result.stdout
