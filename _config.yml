# The owner's settings. docs/publishing.md explains them.
title: "3.4 Evaluation & erklärbare KI"
author: ""  # several are joined by " and "; an institution goes in braces
copyright: ""
logo: ""

html:
  baseurl: ""  # the address at which the HTML is published
  favicon: ""
  extra_footer: ""  # HTML, such as a link to the Impressum
  use_multitoc_numbering: false

repository:
  url: ""

# Only the pages of _toc.yml are read.
only_build_toc_files: true
exclude_patterns: [".*", "book/_ext", "book/_static"]

execute:
  timeout: 300  # seconds for one cell
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/quellen.bib]

sphinx:
  extra_extensions: []
  local_extensions:
    chapter: book/_ext
  config:
    chapter_licence: ""  # of text and figures
    hide_solutions: false
    html_theme_options:
      tagline: Wie gut ist ein Modell, und warum entscheidet es so? Ein Kapitel zum Lesen, Ausprobieren und Nachrechnen.

    # The book's extension loads and sets the rest (book/_ext/chapter/settings.py).
    extensions: [chapter]
    language: de
    chapter_number: [3, 4]
    # Imported once for all pages, where the system can fork.
    chapter_preload:
      - chapter.run.inside.forests  # quicker forests, with the same results
      - matplotlib.backends.backend_agg
      - matplotlib.backends.backend_pdf
      - matplotlib.backends.backend_svg
      - matplotlib.figure
      - shap
      - sklearn.datasets
      - sklearn.ensemble
      - sklearn.inspection
