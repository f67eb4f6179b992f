PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
RECENT := import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Das Buch braucht Python ab \
3.11, $(PYTHON) ist %d.%d. Nennen Sie ein neueres: make html PYTHON=python3.12" % sys.version_info[:2])

.PHONY: html preview pdf test lint bench pins clean

html: .venv/installed
	$(BIN)/jupyter-book build .

preview: .venv/installed
	$(BIN)/evalxai preview --port $(PORT)

# The site then offers the PDFs.
pdf: .venv/installed
	LATEXMKOPTS="-xelatex -silent" $(BIN)/jupyter-book build . --builder pdflatex
	$(BIN)/jupyter-book build .

test: .venv/installed
	$(BIN)/python -m pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python .ci/cells.py
	$(BIN)/mypy

bench: .venv/installed
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/builds.py
	$(BIN)/python benchmarks/own_data.py

# After a change to pyproject.toml. PINS=--upgrade also renews the pins that could stay.
pins: .venv/installed
	$(BIN)/python -m pip install --quiet uv
	echo "-e .[book,dev]" | $(BIN)/uv pip compile - --quiet --universal --python-version 3.11 \
	    --no-annotate --custom-compile-command "make pins" --output-file requirements.txt $(PINS)

clean:
	rm -rf _build

# An environment is kept unless its Python is too old or it was never finished.
.venv/installed: requirements.txt pyproject.toml
	@$(BIN)/python -c 'import pip; $(RECENT)' 2>/dev/null || \
	    { $(PYTHON) -c '$(RECENT)' && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install -r requirements.txt
	touch $@
