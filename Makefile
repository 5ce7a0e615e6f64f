# Shortcuts over CMake. Each target first installs what it needs; docs/contributing.md lists them.

MPI ?= $(shell tools/mpi first)
MPIS ?= $(shell tools/mpi all)
INPUT ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export INPUT JOBS

.PHONY: run test bench setup setup-all lint format clean

run: setup
	@tools/build $(MPI) wordcount heat bench-quick
	@tools/tour build/$(MPI)

test: setup-all
	@set -e; for mpi in $(MPIS); do tools/build $$mpi; (cd build/$$mpi && ctest --output-on-failure); done

bench: setup-all
	@tools/setup g++ libboost-serialization-dev valgrind
	@set -e; for mpi in $(MPIS); do bench/run $$mpi; done

setup:

	@tools/setup compiler cmake mpi libjson-c-dev

setup-all:
	@tools/setup compiler cmake mpi both-mpis pkg-config libjson-c-dev

lint:
	@tools/setup compiler cmake both-mpis libjson-c-dev lint
	@tools/lint

format:
	@tools/setup lint
	@git ls-files '*.c' '*.h' '*.cpp' | xargs clang-format -i

clean:
	rm -rf build

# The longer runs of each suite.
-include tests/*/targets.mk
