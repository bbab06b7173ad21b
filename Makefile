# The tests' reference toolkits need a numpy and a pandas that have no build for Python 3.15.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin

.PHONY: demo install lint test test-long test-slow test-stack benchmarks

demo: .venv/.runtime
	$(BIN)/sedlab run demo
	@echo "(Here the command is $(BIN)/sedlab, or sedlab after: source $(BIN)/activate)"

install: .venv/.development

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

test-long: install
	$(BIN)/pytest -q -m long -n 2 --dist loadfile

test-stack: install
	$(BIN)/pytest -q -m stack -n 2 --dist loadfile

# One queue, with the longest files first, keeps both workers busy to the end.
test-slow: install
	$(BIN)/pytest -q -m "stack or long" -n 2 --dist loadfile --no-loadscope-reorder tests/stack tests/long tests/core tests/components tests/pipelines

benchmarks: install
	$(BIN)/python -m benchmarks

.venv/.runtime: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.development: .venv/.runtime
	$(BIN)/pip install -q -c constraints.txt -e ".[dev,reference,server]"
	touch $@
