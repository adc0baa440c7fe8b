PYTHON ?= python3
BIN := .venv/bin
PRODUCT := .venv/.product
TOOLS := .venv/.tools
FLOOR := .venv/floor

# Modules are compiled when first imported. Unless that is kept, each command that a test starts compiles them again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint floor bench setup

demo: $(PRODUCT)
	$(BIN)/audit demo

test: $(TOOLS)
	$(BIN)/pytest -q -n auto

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

floor: $(FLOOR)/.ready
	$(FLOOR)/bin/python .ci/floor.py try

bench: $(TOOLS)
	$(BIN)/python -m benchmarks $(BENCH)

setup: $(TOOLS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "auditor needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Without --no-compile, most of the time goes on compiling modules that are never imported.
$(PRODUCT): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

$(TOOLS): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ $(PRODUCT)

$(FLOOR)/.ready: pyproject.toml
	$(PYTHON) -m venv --clear $(FLOOR)
	$(FLOOR)/bin/python .ci/floor.py pins > $(FLOOR)/pins.txt
	$(FLOOR)/bin/pip install --quiet --no-compile --requirement $(FLOOR)/pins.txt --editable .
	touch $@
