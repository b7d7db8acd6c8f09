PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test bench accuracy

demo: .venv/core
	$(BIN)/potard demo

test: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

bench: .venv/bench
	$(BIN)/python -m benchmarks.speed

accuracy: .venv/dev
	$(BIN)/python -m benchmarks.strategies
	$(BIN)/python -m benchmarks.ensemble
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.graphs
	$(BIN)/python -m benchmarks.factuality

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/core
	$(INSTALL) --editable '.[dev,community,kg,ray,train]'
	touch $@

# llama.cpp is a fair peer only when it is compiled for this very CPU.
.venv/bench: .venv/core
	CMAKE_ARGS=-DGGML_NATIVE=ON $(INSTALL) --no-binary llama-cpp-python --editable '.[bench,kg,train]'
	touch $@
