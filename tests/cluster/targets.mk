.PHONY: test-cluster

# The MPI tests on two hosts, each with a container's /dev/shm; and the plans on one such host, where all ranks draw on
# it. A test's name ends in its number of ranks.
test-cluster: setup-all
	@set -e; export SHM_SIZE=64m; for build in $(BUILDS); do tools/build $$build; \
	    HOSTS=2 tools/ctest $$build -L '^mpi$$' -E '[.]1$$'; \
	    HOSTS=1 tools/ctest $$build -L '^mpi$$' -E '[.]1$$' -R 'plan|heat|cluster[.]hosts'; \
	done
