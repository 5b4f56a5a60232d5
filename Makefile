PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/uv/bin/uv)
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
SCRIPTS := $(wildcard workbench/*/static/*.js workbench/*/static/*.ts)
# The code that says `ok`, and what it stands on.
QUICK := tests/language tests/reader tests/knowledge tests/answers tests/log tests/files

.PHONY: run open quick test lint pictures bench install servers

run: install
	$(BIN)/workbench report --out report

open: install
	$(BIN)/workbench open

quick: install
	$(BIN)/pytest --numprocesses auto --dist worksteal -m 'not slow' $(QUICK)

test: servers
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(DENO) lint $(SCRIPTS)
	$(DENO) fmt --check $(SCRIPTS)
	$(DENO) check $(SCRIPTS)

pictures: servers
	$(BIN)/python -m tests.desk.first_hour

bench: servers
	$(BIN)/python -m benchmarks.speed $(ARGS)

install: $(UV)
	$(UV) sync --frozen --all-extras --python $(PYTHON)
	@$(BIN)/python -m compileall -q workbench

servers: install
	sh tests/install-servers.sh $(BIN)/python

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv && .tools/uv/bin/python -m pip install --quiet uv \
		|| $(PYTHON) -m pip install --quiet --upgrade --target .tools/uv uv \
		|| { echo "This Python has neither venv nor pip. On Debian or Ubuntu: apt install python3-venv"; exit 1; }
