PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-browser lab bench

run: .venv/.core  ## Analyse an expert position, play 10,000 games, and save both pictures in out/
	mkdir -p out
	$(BIN)/msolve analyze data/examples/expert.txt --plot out/heatmap.png
	$(BIN)/msolve simulate --level expert --games 10000 --plot out/simulation.png

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --maxprocesses 4

test-browser: .venv/.dev  ## Needs chromium on PATH
	$(BIN)/pytest -m browser

lab: .venv/.notebook
	$(BIN)/jupyter lab notebooks

bench: .venv/.bench
	$(BIN)/python experiments/speed.py --out out

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.notebook .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
