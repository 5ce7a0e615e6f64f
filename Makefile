# Shortcuts over CMake. Each target first installs what it needs; docs/contributing.md lists them.

MPI ?= $(shell tools/mpi first)
MPIS ?= $(shell tools/mpi all)
INPUT ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
export INPUT JOBS

# What the benchmarks compare distributed arrays with. Debian builds them on Open MPI.
PEERS = pkg-config libfftw3-mpi-dev libpetsc-real3.18-dev

HDF5 = libhdf5-openmpi-dev libhdf5-mpich-dev

# The tests link the static libraries on the first MPI, and the shared ones on the others.
BUILDS = $(firstword $(MPIS)) $(addsuffix -shared,$(wordlist 2,$(words $(MPIS)),$(MPIS)))

.PHONY: run test test-packaging test-checked test-sanitized bench package setup setup-all lint format clean

run: setup
	@tools/build $(MPI) wordcount heat cg bench-quick
	@tools/tour build/$(MPI)

test: setup-all
	@set -e; skip=packaging; for build in $(BUILDS); do tools/build $$build; \
	    tools/ctest $$build -LE "$$skip"; skip='packaging|compile'; done

# The tarball, the Debian package, FetchContent and the build without MPI. Each compiles Lading anew.
test-packaging: setup-all
	@tools/build $(MPI)
	@tools/ctest $(MPI) -L packaging

# The tests that run on MPI once more, with the cross-rank checks on: they must raise no false alarm.
# Calls that can time out take another path, so only the first MPI has a timeout. The others run on 1 or 2 ranks.
test-checked: setup-all
	@set -e; timeout=60; skip='^(check|trees)[.]'; for build in $(BUILDS); do tools/build $$build; \
	    LADING_CHECK=1 LADING_TIMEOUT=$$timeout tools/ctest $$build -L '^mpi$$' -E "$$skip"; \
	    timeout=; skip="$$skip|^docs|[.][3-9]\$$"; done

test-sanitized: setup-all
	@tools/build $(MPI)-sanitized -DLADING_SHARED=OFF -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=$(SANITIZE)"
	@tools/ctest $(MPI)-sanitized -LE '^(mpi|compile|install|packaging)$$' -E '^docs'
	@ASAN_OPTIONS=detect_leaks=0 tools/ctest $(MPI)-sanitized -L '^mpi$$' -E '[.](4|5|6|16)$$|^example.*[.][13]$$|^docs|fatal|^trees.lifetime'

bench: setup-all
	@tools/setup g++ libboost-serialization-dev valgrind $(PEERS)
	@set -e; for mpi in $(MPIS); do bench/run $$mpi; done

package: setup
	@tools/setup dpkg-dev file
	@tools/build $(MPI)-package -DBUILD_TESTING=OFF
	@set -e; for kind in Source ''; do cpack --config build/$(MPI)-package/CPack$${kind}Config.cmake -B "$$PWD/build/packages"; done

setup:
	@tools/setup compiler cmake mpi json $(if $(HOSTS)$(SHM_SIZE),cluster)

setup-all:
	@tools/setup compiler cmake mpi both-mpis cluster pkg-config json g++ python3-mpi4py python3-numpy libsimde-dev libfftw3-dev git dpkg-dev file \
	    $(HDF5) python3-h5py

lint:
	@tools/setup compiler cmake both-mpis json g++ libboost-serialization-dev $(PEERS) $(HDF5) lint
	@tools/lint $(BUILDS)

format:
	@tools/setup lint
	@git ls-files '*.c' '*.h' '*.cpp' '*.cu' | xargs clang-format -i

clean:
	rm -rf build

# The longer runs of each suite.
-include tests/*/targets.mk
