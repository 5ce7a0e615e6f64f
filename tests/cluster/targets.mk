.PHONY: test-cluster

# The MPI tests on two hosts. Then, with a container's /dev/shm, those in which ranks share a host; and the plans on one
# host, where all ranks draw on it. A test's name ends in its number of ranks.
test-cluster: setup-all
	@set -e; for build in $(BUILDS); do tools/build $$build; \
	    HOSTS=2 tools/ctest $$build -L '^mpi$$' -E '[.]1$$'; \
	    HOSTS=2 SHM_SIZE=64m tools/ctest $$build -L '^mpi$$' -E '[.][12]$$'; \
	    HOSTS=1 SHM_SIZE=64m tools/ctest $$build -L '^mpi$$' -E '[.]1$$' -R 'plan|heat|cluster[.]hosts'; \
	done
