.PHONY: test-large test-many-ranks

# Messages, blocks and displacements past 2^31 elements. Needs 12 GiB of memory.
test-large: setup-all
	@set -e; for mpi in $(MPIS); do \
	    tools/build $$mpi collective-large; \
	    sh build/$$mpi/launch 2 build/$$mpi/tests/collective/collective-large; \
	done

# The collectives on 64 ranks, where MPI picks other algorithms.
test-many-ranks: setup-all
	@tools/build openmpi collective-exchanges collective-reductions collective-cases
	@set -e; for topic in exchanges reductions cases; do \
	    sh build/openmpi/launch 64 build/openmpi/tests/collective/collective-$$topic; \
	done
