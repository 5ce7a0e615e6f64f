# Shortcuts over CMake. Each target first installs what it needs; docs/contributing.md lists them.

MPI ?= $(shell tools/mpi first)
MPIS ?= $(shell tools/mpi all)
INPUT ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
export INPUT JOBS

.PHONY: run test test-checked test-sanitized bench setup setup-all lint format clean

run: setup
	@tools/build $(MPI) wordcount heat bench-quick
	@tools/tour build/$(MPI)

test: setup-all
	@set -e; for mpi in $(MPIS); do tools/build $$mpi; (cd build/$$mpi && ctest -j $(JOBS) --output-on-failure); done

# The tests that run on MPI once more, with the cross-rank checks on: they must raise no false alarm.
test-checked: setup-all
	@set -e; for mpi in $(MPIS); do tools/build $$mpi; \
	    (cd build/$$mpi && LADING_CHECK=1 LADING_TIMEOUT=60 ctest -j $(JOBS) --output-on-failure -L mpi -E '^(check|trees)[.]'); done

test-sanitized: setup-all
	@tools/build $(MPI)-sanitized -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=$(SANITIZE)"
	@cd build/$(MPI)-sanitized && ctest -j $(JOBS) --output-on-failure -LE mpi -E '^compile[.]'
	@cd build/$(MPI)-sanitized && ASAN_OPTIONS=detect_leaks=0 ctest -j $(JOBS) --output-on-failure -L mpi -E '[.](4|5|6|16)$$'

bench: setup-all
	@tools/setup g++ libboost-serialization-dev valgrind
	@set -e; for mpi in $(MPIS); do bench/run $$mpi; done

setup:

	@tools/setup compiler cmake mpi json

setup-all:
	@tools/setup compiler cmake mpi both-mpis pkg-config json python3-mpi4py

lint:
	@tools/setup compiler cmake both-mpis json g++ libboost-serialization-dev lint
	@tools/lint

format:
	@tools/setup lint
	@git ls-files '*.c' '*.h' '*.cpp' | xargs clang-format -i

clean:
	rm -rf build

# The longer runs of each suite.
-include tests/*/targets.mk
