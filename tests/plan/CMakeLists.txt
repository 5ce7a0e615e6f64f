lading_test_program(test-plan lading halos.c machines.c messages.c)
lading_mpi_test(plan test-plan RANKS 1 2 3 4)
lading_mpi_test(plan.unshared test-plan RANKS 2 ENV LADING_SHARED_RANKS=0 LADING_COUNT_LIMIT=16)

# Shared memory within two pairs of ranks, and persistent requests between them.
if(MPI_C_COMPILER MATCHES "mpich" OR MPI_C_LIBRARIES MATCHES "mpich")
  lading_mpi_test(plan.two-machines test-plan RANKS 4 ARGS ranks-per-machine=2 ENV MPIR_CVAR_NUM_CLIQUES=2)
else()
  lading_mpi_test(plan.two-machines test-plan RANKS 4
    ENV LADING_SHARED_RANKS=2 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo)
endif()
