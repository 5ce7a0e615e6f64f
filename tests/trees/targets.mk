.PHONY: test-trees
TREES ?= 1000000

# Many more random type trees than `make test` draws, on each MPI.
test-trees: setup-all
	@set -e; for mpi in $(MPIS); do \
	    tools/build $$mpi trees-random; \
	    (cd build/$$mpi && sh launch 1 tests/trees/trees-random trees=$(TREES)); \
	done
