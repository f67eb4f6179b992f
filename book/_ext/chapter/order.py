"""The order of a build's steps. Features take their priorities from here and nowhere else.

1. `run` executes the pages and emits `page-executed` with each finished notebook.
2. MyST-NB parses that notebook, and Sphinx emits `doctree-read`.
3. `numbering` puts the chapter's number before Sphinx's.
4. For each page, Sphinx emits `doctree-resolved` and `html-page-context`, and writes it.
5. On `build-finished` the features write their files, and `run` publishes the site.

The handlers of one event run in these stages. Most need none, and run between READ and REWRITE.
"""

CHECK = 100  # sees what the author wrote
READ = 200  # copies from a page before anything is changed for one format
REWRITE = 900  # changes a page for the format being built, or Sphinx's own results
FOLD = 950  # wraps parts of the finished page, after all who look for them
PUBLISH = 990  # everything is written
