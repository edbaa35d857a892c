PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The workers already fill the cores, so NumPy gets no threads of its own.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4

.PHONY: run test test-quick test-bounds test-browser test-3.14 test-lowest docs lab bench

run: $(VENV)/.core  ## Analyse an expert position, play 10,000 games, and save both pictures in out/
	mkdir -p out
	$(BIN)/msolve analyze data/examples/expert.txt --plot out/heatmap.png
	$(BIN)/msolve simulate --level expert --games 10000 --plot out/simulation.png

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pytest --collect-only -q tests/test_docs.py >/dev/null & $(BIN)/mypy && $(MAKE) test-quick && wait  # the kernels compile meanwhile
	$(PYTEST) -m "not quick and not browser"

test-quick: $(VENV)/.dev  ## The tests that need no kernels
	NUMBA_DISABLE_JIT=1 $(PYTEST) -m quick

test-bounds: $(VENV)/.dev  ## The checks need a compile of their own, which is quicker without optimising
	NUMBA_BOUNDSCHECK=1 NUMBA_OPT=0 $(BIN)/python tests/kernels/edge_boards.py

test-browser: $(VENV)/.dev  ## Needs chromium, chromedriver, firefox and geckodriver on PATH, or in MSOLVE_CHROMIUM and so on
	$(BIN)/pytest -m browser -n 2 --dist loadgroup tests/viz/test_browser.py

test-3.14:  ## Needs python3.14 on PATH
	$(MAKE) test PYTHON=python3.14 VENV=.venv-3.14

test-lowest:  ## With the oldest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet uv
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable ".[dask,excel,gym,notebook]"
	.venv-lowest/bin/pip install --quiet --editable ".[dev]"
	.venv-lowest/bin/pytest -n auto --maxprocesses 4

docs: $(VENV)/.dev  ## Write the reference from the docstrings, and the figures from data/
	$(BIN)/python docs/reference.py
	$(BIN)/python docs/results.py

lab: $(VENV)/.notebook  ## Serves the whole project, as the notebooks link to docs/
	$(BIN)/jupyter lab --FileContentsManager.preferred_dir=notebooks

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/speed.py --out out

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.notebook $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
