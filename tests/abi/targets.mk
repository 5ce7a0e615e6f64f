# The record is of GCC's build for Open MPI on x86-64. Unused types are kept for the sake of their constants.
.PHONY: abi test-abi abi-libraries

abi-libraries:
	@tools/setup compiler cmake both-mpis abigail-tools python3 pkg-config $(HDF5)
	@tools/build openmpi-abi -DBUILD_TESTING=OFF -DLADING_JSON=OFF -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
	    "-DCMAKE_C_FLAGS=-g -fno-eliminate-unused-debug-types"

abi: abi-libraries
	@python3 tests/abi/abi.py record build/openmpi-abi/src

ifeq ($(shell uname -m) $(shell tools/mpi first),x86_64 openmpi)
test-abi: abi-libraries
	@python3 tests/abi/abi.py check build/openmpi-abi/src
else
test-abi:
	@echo "The ABI is not checked here: its record is for Debian's Open MPI on x86-64."
endif
