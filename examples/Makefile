# `make` builds the tools, shows a program before and after optimization, and draws it into out/.
# For a listing of your own: make PROGRAM=/path/to/f.tac INPUT="1 2"

PROGRAM ?= squares.tac
INPUT ?= 100 2
LEVEL ?= -O2
OUT ?= out

SHELL := bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:

# With TOOLS set to a folder that has the tools, nothing is built.
BUILT := $(abspath $(or $(CARGO_TARGET_DIR),../target))/release
export PATH := $(or $(TOOLS),$(BUILT)):$(PATH)

HAS_DOT := $(shell command -v dot)
FORMAT := $(if $(HAS_DOT),svg,dot)
DRAW := $(if $(HAS_DOT),dot -Tsvg,cat)

BEFORE = tac-parse "$(PROGRAM)"
AFTER = $(BEFORE) | tac-opt $(LEVEL)
RUN = tac-run --profile -- $(INPUT) 2>&1 | sed 's/^{"steps": *\([0-9]*\), *"cycles": *\([0-9]*\).*/(\1 steps, \2 cycles)/'

.PHONY: all tools show pictures solution machine check manual clean

all: show pictures solution

tools:
	$(if $(TOOLS),@true,cargo build --release --locked --manifest-path ../Cargo.toml --target-dir "$(dir $(BUILT))")

show: tools
	@printf '\n== Before\n\n'
	@$(BEFORE) | tac-print
	@printf '\nOn the input $(INPUT) it prints:\n'
	@$(BEFORE) | $(RUN)
	@printf '\n== After tac-opt $(LEVEL)\n\n'
	@$(AFTER) | tac-print
	@printf '\nOn the input $(INPUT) it prints:\n'
	@$(AFTER) | $(RUN)

pictures: tools
	@mkdir -p "$(OUT)"
	@printf '\n== Pictures\n\n'
	$(BEFORE) | tac-dom | tac-dot | $(DRAW) > "$(OUT)/before.$(FORMAT)"
	$(AFTER) | tac-dom | tac-dot | $(DRAW) > "$(OUT)/after.$(FORMAT)"
	$(BEFORE) | tac-dot --graph dom | $(DRAW) > "$(OUT)/dominators.$(FORMAT)"
	$(BEFORE) | tac-dot --graph dag | $(DRAW) > "$(OUT)/dags.$(FORMAT)"
	@$(if $(HAS_DOT),true,echo 'These are DOT files. For SVG, install Graphviz (apt-get install graphviz) and run make again.')

solution: tools
	@mkdir -p "$(OUT)"
	$(AFTER) --steps | tac-print --to html > "$(OUT)/solution.html"

machine: tools
	$(AFTER) | tac-gen --registers 4 | tac-peep | tac-print

check: tools
	tac-check <($(BEFORE)) <($(AFTER))

manual: tools
	tac-parse squares.tac | tac-opt | tac-dom | tac-dot | dot -Tsvg > ../docs/images/optimized.svg
	tac-parse partition.tac | tac-dom | tac-flow | tac-dot | dot -Tsvg > ../docs/images/live.svg

clean:
	rm -f "$(OUT)"/{before,after,dominators,dags}.{svg,dot} "$(OUT)/solution.html"
