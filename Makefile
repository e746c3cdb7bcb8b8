PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run install test test-long lint

run: install
	$(BIN)/python manage.py start --port $(PORT) --demo

install: .venv/installed
	@$(BIN)/python manage.py fetch_parser || echo "Subjsite works without these models, except for the jobs that use them."

test: install .venv/installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadscope -m "not long" $(TESTS)

test-long: install .venv/installed-dev .venv/installed-finetuned
	$(BIN)/python -m pytest -n 2 -m long $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Subjsite needs Python 3.11 or later. Try: make run PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

.venv/installed-finetuned: requirements-finetuned.txt .venv/installed
	$(BIN)/pip install --quiet --no-compile -r requirements-finetuned.txt
	@touch $@
