PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo check test lint wine

install: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[test,lint]"
	touch $@

demo: install
	$(BIN)/docfresh demo

check: install
	$(BIN)/docfresh check

test: install
	$(BIN)/pytest -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pipeline
	$(BIN)/mypy --strict pipeline --platform win32 --cache-dir .mypy_cache/win32

wine: install
	scripts/wine.sh
