PYTHON ?= python3
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
ARGS ?=
FUZZ_SECONDS ?= 180
WINDOWS_TESTS := tests/store tests/transfer tests/house_rules/test_files.py tests/cli tests/web

# icepool needs Python 3.12 or newer. Take the newest on the path or among pyenv's.
PYENV_ROOT ?= $(HOME)/.pyenv
BENCH_PYTHONS = $(foreach each,3.15 3.14 3.13 3.12,python$(each) $(wildcard $(PYENV_ROOT)/versions/$(each).*/bin/python))
BENCH_PYTHON ?= $(shell for each in $(BENCH_PYTHONS) $(PYTHON); do $$each -c '' 2>/dev/null && echo $$each && break; done)

# Without bytecode, every command compiles Rulewright before it starts.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run play test apt-browsers lint suite docs reference bench soak mutants fuzz portability windows webkit lowest

run: .venv/installed
	@$(BIN)/rulewright serve $(ARGS)

# The demo at the prompt; or with no terminal, a short scene of each game.
play: .venv/installed
	@if [ -t 0 ] && [ -t 1 ]; then $(BIN)/rulewright demo lf2 --play; else $(BIN)/rulewright demo --scenes; fi

# On a fresh machine, apt and pip work side by side.
test:
	@$(MAKE) --no-print-directory --jobs=2 .venv/installed-dev apt-browsers
	@$(MAKE) --no-print-directory --keep-going --jobs=2 lint suite

apt-browsers:
	@$(PYTHON) scripts/install_test_programs.py --apt-only

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

suite: .venv/installed-dev
	$(BIN)/python scripts/install_test_programs.py
	$(BIN)/pytest -n auto --dist worksteal -q $(ARGS)

docs: .venv/installed-docs
	$(BIN)/mkdocs build
	@echo "To read and search it: $(BIN)/mkdocs serve"

# The manual's generated pages, and the list of what it promises.
reference: .venv/installed
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m tests.test_public_surface

# Every benchmark runs, even after one misses its target.
bench: .venv/installed .venv-bench/installed
	@missed=0; .venv-bench/bin/python benchmarks/odds.py || missed=1; \
	for each in commands growth secrets_and_undo campaign table board pictures; do echo; $(BIN)/python benchmarks/$$each.py || missed=1; done; exit $$missed

# Every part runs, even after one fails.
portability:
	@$(MAKE) --no-print-directory --keep-going windows webkit lowest

windows: .venv/installed-portability
	$(BIN)/python scripts/install_test_programs.py wine
	$(BIN)/python scripts/windows_python.py -m pytest -q $(or $(ARGS),$(WINDOWS_TESTS))

webkit: .venv/installed-portability
	$(BIN)/python scripts/install_test_programs.py webkit
	xvfb-run --auto-servernum $(BIN)/pytest -q tests/portability $(ARGS)

lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest -n auto --dist worksteal -q --ignore=tests/browser $(ARGS)

soak: .venv/installed-dev
	RULEWRIGHT_KILLS=300 $(BIN)/pytest -q tests/store/test_kills.py
	RULEWRIGHT_EXAMPLES=20 $(BIN)/pytest -q -m hypothesis tests/cli tests/dice tests/expressions tests/reports tests/store tests/transfer
	RULEWRIGHT_EXAMPLES=5 $(BIN)/pytest -n auto -q tests/odds tests/testing

mutants: .venv/installed-dev
	$(BIN)/python $(INSTALL) mutmut==3.10.0
	$(BIN)/python scripts/mutate.py

fuzz: .venv/installed-dev
	$(BIN)/python $(INSTALL) atheris==3.0.0
	for target in notation conditions requests importers house_rules steps; do \
		$(BIN)/python scripts/fuzz.py $$target -max_total_time=$(FUZZ_SECONDS) || exit; done

.venv/installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Rulewright needs Python 3.11 or newer: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python $(INSTALL) --editable ".[dev]"
	@touch $@

.venv/installed-docs: .venv/installed
	$(BIN)/python $(INSTALL) --editable ".[docs]"
	@touch $@

.venv/installed-portability: .venv/installed
	$(BIN)/python $(INSTALL) --editable ".[portability]"
	@touch $@

.venv-lowest/installed: .venv/installed-portability
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable ".[suite]"
	@touch $@

.venv-bench/installed: pyproject.toml
	@$(BENCH_PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 12) and 'icepool needs Python 3.12 or newer: make bench BENCH_PYTHON=/path/to/python3.12')"
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/python $(INSTALL) --editable . "icepool>=2.2.2" "stormpy>=2"
	@touch $@
