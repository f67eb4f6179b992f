"""Files and citations for every figure: the steps, in the order in which a build takes them."""

from functools import cache, partial

from sphinx.application import Sphinx

from chapter import order
from chapter.figures import downloads, gallery, pictures
from chapter.figures.catalogue import Catalogue
from chapter.renewal import renew

YEAR = 2027  # of this release


@cache
def catalogue_of(app: Sphinx) -> Catalogue:
    return Catalogue()


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_licence", "", "env", types=(str, type(None)))
    app.add_config_value("chapter_year", YEAR, "env", types=(int, str))
    app.add_directive("gallery", gallery.Gallery)
    app.add_node(gallery.figure_html, html=(gallery.write_html, None))
    app.add_post_transform(pictures.ToPng)

    catalogue = catalogue_of(app)
    app.connect("builder-inited", catalogue.start)
    app.connect("env-purge-doc", catalogue.forget)
    app.connect("page-executed", catalogue.take_files, priority=order.REWRITE)
    app.connect("doctree-read", catalogue.read_figures, priority=order.REWRITE)
    app.connect("env-get-updated", catalogue.number, priority=order.FOLD)
    renew(app, partial(gallery.contents, catalogue))
    app.connect(
        "doctree-resolved", partial(gallery.show_figures, catalogue), priority=order.REWRITE
    )
    app.connect("doctree-resolved", partial(gallery.show_gallery, catalogue))
    app.connect("html-page-context", gallery.add_assets)
    app.connect("build-finished", partial(downloads.write_collections, catalogue))
