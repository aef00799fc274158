PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test lint chat-server

demo: .venv/installed
	$(BIN)/zsc run

# One thread for each worker, since threads that wait for a busy core are slower than none.
test: .venv/dev-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# ruff's cache does not notice that a module which a file imports has moved.
lint: .venv/dev-installed
	$(BIN)/ruff check --no-cache .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

chat-server: .venv/llama
	$(BIN)/python tests/chat_server.py --port 8080

.venv/llama: | .venv/dev-installed
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --override-channels --channel conda-forge "llama.cpp=*=cpu*"

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[dev]"
	touch .venv/installed $@
