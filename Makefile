PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup run test check format

setup: $(READY)  ## Build .venv.

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

run: $(READY)  ## Run the demo, or a study: make run ARGS="--configfile study.yaml"
	$(BIN)/python -m wordorder run $(ARGS)

test: $(READY)
	$(BIN)/python -m pytest $(ARGS)

check: $(READY)  ## Lint, and check types and formatting.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/python -m snakemake --lint
	$(BIN)/python -m mypy

format: $(READY)
	$(BIN)/ruff check --fix --select I .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/rules
