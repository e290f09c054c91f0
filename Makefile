# make judge [PROBLEM=haywire] [SOLUTION=reference] [SEEDS=1000] [ARGS=--detail]
# make submit PROBLEM=balance FILE=my.cpp [NAME=mine]
# make tune PROBLEM=balance FILE=my.cpp [ARGS="--param delta=0.9..0.9999"]
# make report | test | lint | bench | setup

PYTHON ?= python3
BIN := .venv/bin
PEERS := .venv-peers
READY := .venv/.ready
COMPILED := $(shell find native/kernel native/tokens -type f) $(wildcard judge/annealjudge/*/*build*.py)

# Taken from the command line alone, and as one word: NAME and FILE are common in environments.
given = $(if $(filter command line,$(origin $1)),$2 '$(subst ','\'',$(value $1))')
PROGRAM = $(call given,SOLUTION) $(call given,FILE)
OPTIONS = $(call given,SEEDS,--seeds) $(ARGS)

.PHONY: judge submit tune report test lint bench setup

judge: $(READY)
	@$(BIN)/annealjudge run $(call given,PROBLEM) $(PROGRAM) $(OPTIONS)

submit: $(READY)
	@$(BIN)/annealjudge submit $(call given,PROBLEM) $(PROGRAM) $(call given,NAME,--name) $(OPTIONS)

tune: $(READY)
	@$(BIN)/annealjudge tune $(call given,PROBLEM) $(PROGRAM) $(ARGS)

report: $(READY)
	@$(BIN)/annealjudge report $(ARGS)

test: .venv/.ready-to-test
	$(BIN)/pytest $(ARGS)

lint: .venv/.ready-to-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(PEERS)/.ready
	$(PEERS)/bin/python judge/benchmarks/everything.py $(ARGS)

setup: $(READY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Solutions pay for their imports, and cannot write bytecode themselves.
$(READY): pyproject.toml setup.py $(COMPILED) | $(BIN)/python
	@echo "Setting up .venv and compiling the kernel" >&2
	@$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q judge/annealjudge
	@touch $@

.venv/.ready-to-test: pyproject.toml | $(READY)
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

# The peers get an environment of their own, with this project installed as users install it.
$(PEERS)/.ready: judge/benchmarks/peers.txt $(shell find judge/annealjudge native -type f ! -name '*.pyc')
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement judge/benchmarks/peers.txt '.[cluster]'
	@touch $@
