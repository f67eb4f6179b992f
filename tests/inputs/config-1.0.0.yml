title: "3.4 Evaluation & erklärbare KI"
author: ""  # for the owner to set; several authors are joined by " and "
copyright: ""

# Only the pages of _toc.yml are read.
only_build_toc_files: true
exclude_patterns: [".*", "book/_ext", "book/_static"]

execute:
  # Every build runs the pages: the extension does it, side by side (chapter/execution.py).
  execute_notebooks: "off"
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  baseurl: ""  # for the owner to set: the address at which the HTML is published
  use_multitoc_numbering: false

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/quellen.bib]

sphinx:
  local_extensions:
    chapter: book/_ext
  config:
    chapter_licence: ""  # for the owner to set: the licence of text and figures
    # In place of Jupyter Book's list, most of which would only slow the build and the pages.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_comments  # idle, but Jupyter Book insists on passing it a setting
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - chapter
    language: de
    nitpicky: true
    chapter_number: [3, 4]
    chapter_package: evalxai
    # Imported once for all pages, where the system can fork.
    chapter_preload:
      - matplotlib.backends.backend_agg
      - matplotlib.backends.backend_pdf
      - matplotlib.backends.backend_svg
      - matplotlib.figure
      - shap
      - sklearn.datasets
      - sklearn.ensemble
      - sklearn.inspection

    html_theme: chapter
    html_theme_options:
      tagline: Wie gut ist ein Modell, und warum entscheidet es so? Ein Kapitel zum Lesen, Ausprobieren und Nachrechnen.
    html_static_path: [book/_static]  # copied only: each feature adds its files to its own pages
    html_copy_source: false
    html_use_index: false
    html_permalinks_icon: "#"
    html_secnumber_suffix: " "

    numfig_secnum_depth: 0
    numfig_format:
      figure: "Abb. %s"
      table: "Tab. %s"
      code-block: "Code %s"
      section: "Abschnitt %s"
    bibtex_default_style: german
    bibtex_reference_style: german
    nb_custom_formats:
      .md: [nbformat.reads, {as_version: 4}]
    nb_render_markdown_format: myst
    nb_code_prompt_show: "Code zeigen"
    nb_code_prompt_hide: "Code verbergen"
    mathjax3_config:
      chtml: {mtextInheritFont: true, matchFontHeight: false, scale: 1.04}
      options: {enableMenu: false}  # it is English, and its speech comes from another host
    suppress_warnings: [myst.domains, mystnb.unknown_mime_type]
