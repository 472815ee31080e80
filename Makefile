PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint benchmark

run: .venv/installed
	$(BIN)/workbench serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	WORKBENCH_DATA_DIR=.venv/data $(BIN)/mypy
	$(BIN)/lint-imports
	WORKBENCH_DATA_DIR=.venv/data $(BIN)/python manage.py makemigrations --check --dry-run

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" * (sys.version_info < (3, 11)) or 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	$(INSTALL) --only-binary mistralrs --editable '.[local]' || \
		echo "The built-in model has no build for this machine. Connect a model server instead."
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@
