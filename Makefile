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
	$(BIN)/pytest -q -n auto --dist worksteal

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

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "auditor needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

# $(call install,VENV,WHAT). uv is far quicker, but only pip knows of a mirror or a certificate that pip.conf names.
install = $(BIN)/uv pip install --quiet --python $(1)/bin/python $(2) \
	|| $(BIN)/pip --python $(1)/bin/python install --quiet --no-compile $(2)

$(PRODUCT): pyproject.toml | $(BIN)/uv
	$(call install,.venv,--editable .)
	touch $@

$(TOOLS): pyproject.toml | $(BIN)/uv
	$(call install,.venv,--editable '.[dev]')
	touch $@ $(PRODUCT)

$(FLOOR)/.ready: pyproject.toml | $(BIN)/uv
	$(PYTHON) -m venv --clear --without-pip $(FLOOR)
	$(FLOOR)/bin/python .ci/floor.py pins > $(FLOOR)/pins.txt
	$(call install,$(FLOOR),--requirement $(FLOOR)/pins.txt --editable .)
	touch $@
