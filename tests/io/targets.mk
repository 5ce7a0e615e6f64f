.PHONY: test-large-file

# Files past 4 GiB, of which each rank has more than 2. It needs 5 GiB of memory and 10 of disk.
test-large: test-large-file
test-large-file: setup-all
	@set -e; for mpi in $(MPIS); do tools/build $$mpi test-io; for format in npy h5; do \
	    (cd build/$$mpi && sh launch 2 tests/io/test-io a_large_array_needs_little_memory mib=4200 format=$$format); \
	done; done
