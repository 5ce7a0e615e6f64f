.PHONY: test-sweep

# Every element type at every length, between Lading and plain MPI.
test-sweep: setup-all
	@set -e; for mpi in $(MPIS); do tools/build $$mpi test-p2p-sweep; for route in auto pack datatype; do \
	    LADING_TRANSFER=$$route sh build/$$mpi/launch 2 build/$$mpi/tests/p2p/test-p2p-sweep trials=0; \
	done; done
