.PHONY: test-large-grid

test-large: test-large-grid
test-large-grid: setup-all
	@set -e; for mpi in $(MPIS); do \
	    tools/build $$mpi test-dist; \
	    sh build/$$mpi/launch 2 build/$$mpi/tests/dist/test-dist a_redistribution_passes_two_billion_cells; \
	done
