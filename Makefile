PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Much of the time is spent waiting for processes, so three at once pay even on two cores.
PYTEST = $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

.PHONY: run test lint benchmark benchmark-tools freeze .on-sqlite .on-postgresql

run: .venv/installed
	$(BIN)/workbench serve $(ARGS)

test: .venv/installed-dev
ifdef ALL
	$(MAKE) --jobs 2 --keep-going .on-sqlite .on-postgresql
else
	$(PYTEST) -m "not slow"
endif

.on-sqlite:
	$(PYTEST)

.on-postgresql:
	TEST_DATABASE=postgresql $(BIN)/pytest --quiet $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	WORKBENCH_DATA_DIR=.venv/data $(BIN)/mypy
	$(BIN)/lint-imports
	WORKBENCH_DATA_DIR=.venv/data $(BIN)/python manage.py makemigrations --check --dry-run

freeze: .venv/installed-dev
	$(BIN)/pytest tests/released/freeze.py

benchmark: .venv/installed-dev
	$(INSTALL) langgraph==1.3.6 langgraph-checkpoint-sqlite==3.2.0
	$(BIN)/python -m benchmarks.overhead
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.diffs
	$(BIN)/python -m benchmarks.word
	$(BIN)/python -m benchmarks.desk

# IFEval's reference checker is one module of lm-eval, which would otherwise bring a training stack.
benchmark-tools: .venv/installed-dev
	$(INSTALL) dspy==3.5.1 immutabledict langdetect nltk
	$(INSTALL) --no-deps lm-eval==0.4.13

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" * (sys.version_info < (3, 11)) or 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --only-binary mistralrs,xllamacpp --editable '.[local]' || { $(INSTALL) --editable . && \
		echo "The built-in model has no build for this machine. Connect a model server instead."; }
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@
