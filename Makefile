# python3 if all the pinned libraries have wheels for it, or else the first that is found of these.
SUPPORTED := python3 python3.13 python3.12 python3.11
PYTHON ?= $(firstword $(foreach python,$(SUPPORTED),$(shell $(python) -c \
	'import sys; (3, 11) <= sys.version_info < (3, 14) and print("$(python)")' 2>/dev/null)) python3)
BIN := .venv/bin
READY := .venv/ready
INSTALL ?= $(BIN)/pip install

.PHONY: report test lint bench docs pins wheels lowest

report: $(READY)
	@$(BIN)/ludochain run

test: $(READY)
	$(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder --durations=8 -m "not slow"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules config/starter/Snakefile
	@# Its one complaint may be that rules name no conda environment: see docs/studies.md.
	test "$$($(BIN)/snakemake --lint 2>&1 | grep '^ *\* ' | sort -u | tr -s ' ')" = \
		" * Specify a conda environment or container for each rule.:"

# With LONG=1, also the rows that take about an hour together, and 20 GB.
bench: $(READY)
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[bench]"
	$(BIN)/pytest -m slow
	$(BIN)/python -m benchmarks $(if $(LONG),--long)

# The key reference and the editors' schema, from the models.
docs: $(READY)
	$(BIN)/python docs/generate.py

# The newest versions that pyproject.toml allows. A pin with a marker is kept, and renewed by hand.
pins:
	$(PYTHON) -m venv --clear .venv
	grep ';' requirements.txt > .venv/marked.txt
	$(BIN)/pip install --quiet --constraint .venv/marked.txt --editable ".[dev]"
	$(BIN)/pip freeze --exclude-editable $$(sed 's/==.*//; s/^/--exclude=/' .venv/marked.txt) \
		| sort -f - .venv/marked.txt > requirements.txt

# Whether every pin has a wheel for each supported system and Python. It downloads them all.
wheels: $(READY)
	$(BIN)/python .ci/wheels.py

# The tests, or those in TESTS, with the oldest versions that pyproject.toml allows.
lowest:
	set -e; scratch=$$(mktemp -d); trap 'rm -rf $$scratch' EXIT; \
	$(PYTHON) -m venv $$scratch; \
	. $$scratch/bin/activate; \
	pip install --quiet uv; \
	uv pip install --resolution lowest-direct --editable .; \
	uv pip install --quiet gymnasium hatchling hypothesis playwright pytest pytest-xdist; \
	pytest -m "not slow" $(TESTS)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 to 3.13 is needed: make PYTHON=python3.13")'
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 14) or print("Past Python 3.13, installing needs a C compiler. Without one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	@echo "Installing the pinned libraries into .venv; this takes a minute or two, once."
	@$(INSTALL) --quiet --requirement requirements.txt
	@$(INSTALL) --quiet --no-deps --editable .
	@touch $@
