PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup run test check format docs head test-aligner test-gpu bench-gpu test-kills test-slurm

setup: $(READY)  ## Build .venv.

# An old pip takes minutes longer to resolve these packages.
$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,ja,parquet]"
	touch $@

run: $(READY)  ## Run the demo, or a study: make run ARGS="--configfile study.yaml"
	$(BIN)/python -m wordorder run $(ARGS)

test: $(READY)
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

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

docs: $(READY)  ## Write the pages that follow from the schema and the rules.
	$(BIN)/python docs/generate.py

head: $(READY)  ## Train the aligner's shipped head again: make head GOLD=folder
	$(BIN)/python benchmarks/head.py $(GOLD) $(ARGS)

test-aligner: $(READY)  ## Check the shipped head with the real encoder, a download of 1.9 GB.
	$(BIN)/python -m pytest --labse -m labse $(ARGS)

test-gpu: $(READY)  ## Run the tests that need a GPU, which `make test` skips.
	$(BIN)/python -m pytest --gpu $(ARGS)

bench-gpu: $(READY)  ## Run those tests, and print the GPU table of docs/performance.md.
	$(BIN)/python -m pytest --gpu --quiet; tests=$$?; \
	$(BIN)/python benchmarks/gpu.py $(ARGS) && exit $$tests

test-kills: $(READY)  ## Kill a run ten times, and compare its scores with an undisturbed run's.
	PYTHONPATH=tests $(BIN)/python tests/workflow/kills.py $(ARGS)

test-slurm: $(READY)  ## As root on a throwaway machine: run the demo through a Slurm on loopback.
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[cluster]"
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/workflow/slurm.sh $(ARGS)
