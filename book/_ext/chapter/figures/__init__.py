"""Files and citations for every figure: the steps, in the order in which a build takes them."""

from functools import partial

from sphinx.application import Sphinx

from chapter import order
from chapter.figures import downloads, gallery
from chapter.figures.catalogue import Catalogue


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_licence", "", "env", types=(str, type(None)))
    app.add_directive("gallery", gallery.Gallery)
    app.add_node(gallery.figure_html, html=(gallery.write_html, None))

    catalogue = Catalogue()
    app.connect("builder-inited", catalogue.start)
    app.connect("page-executed", catalogue.take_files, priority=order.REWRITE)
    app.connect("doctree-read", catalogue.read_titles)
    app.connect("env-check-consistency", catalogue.number)
    app.connect(
        "doctree-resolved", partial(gallery.show_figures, catalogue), priority=order.REWRITE
    )
    app.connect("doctree-resolved", partial(gallery.show_gallery, catalogue))
    app.connect("html-page-context", gallery.add_assets)
    app.connect("build-finished", partial(downloads.write_files, catalogue))
