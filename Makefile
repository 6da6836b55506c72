BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2
SHELL_SOURCES := $(wildcard scripts/*.sh) .ci/run sim/with-verilator.in
C_SOURCES = $(shell find $(wildcard model sim firmware paircore/gate_level paircore/benchmarks tests verification) -name '*.[ch]' -o -name '*.[ch]pp')

ifneq ($(wildcard ../shared/pdk),)
export PDK_ROOT ?= $(abspath ../shared/pdk)
endif

.PHONY: setup setup-run setup-cross run test test-slow formal fuzz soak coverage mutation faults leakage cycles figures registers lint clean

setup:
	@scripts/setup.sh

setup-run:
	@scripts/setup.sh --run

setup-cross:
	@scripts/setup.sh --cross

run: setup-run
	$(BIN)/paircore demo

test: setup-cross
	$(PYTEST) -m 'not slow'

test-slow: setup-cross
	$(PYTEST) -m slow

formal: setup
	PAIRCORE_REQUIRE_PROOFS=1 $(PYTEST) -m 'not slow' formal

# Ten minutes for each run that docs/verification.md lists.
fuzz: setup-cross
	PAIRCORE_FUZZ_SECONDS=600 $(BIN)/pytest --capture=no tests/firmware/test_fuzz.py -k surviv

# docs/verification.md describes these three. They draw on the tests' generators.
soak coverage mutation: setup
	$(BIN)/python -m verification.$@ $(ARGS)

# docs/assessment.md describes these two.
faults leakage: setup-cross
	$(BIN)/python -m verification.$@ $(ARGS)

# docs/figures.md describes these two. The second is slow if the design has changed.
cycles: setup
	$(BIN)/python -m figures cycles
	$(BIN)/python -m figures pages

figures: cycles
	$(BIN)/python -m figures synthesise $(ARGS)
	$(BIN)/python -m figures pages

registers: setup
	$(BIN)/python scripts/generate_registers.py

# Verilator's lint and the strict C builds need generated files, so they are among the tests.
lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict paircore boards/ulx3s verification figures formal/algebra
	$(BIN)/lint-imports --no-cache --no-logo
	$(or $(wildcard $(BIN)/shellcheck),shellcheck) $(SHELL_SOURCES)
	$(BIN)/clang-format --dry-run --Werror $(C_SOURCES) </dev/null

# Keeps .venv and .tools, which take a download to replace.
clean:
	rm -rf build dist .mypy_cache .pytest_cache .ruff_cache
	find . -name '.?*' -prune -o -name __pycache__ -prune -exec rm -rf {} +
