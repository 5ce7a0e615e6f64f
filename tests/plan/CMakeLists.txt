lading_test_program(test-plan lading halos.c machines.c messages.c random.c resources.c ../support/handles.c)
lading_mpi_test(plan test-plan RANKS 1 2 3 4)
lading_mpi_test(plan.unshared test-plan RANKS 2 ENV LADING_SHARED_RANKS=0 LADING_COUNT_LIMIT=16)
lading_mpi_test(plan.checked test-plan RANKS 2 ARGS random ENV LADING_CHECK=1)
lading_mpi_test(plan.datatype test-plan RANKS 2 ARGS random ENV LADING_TRANSFER=datatype)
lading_mpi_test(plan.little-shared test-plan RANKS 2 3 ARGS random ENV LADING_SHARED_LIMIT=200000)

lading_mpi_test(plan.many test-plan RANKS 2 ARGS ten_thousand_plans)
lading_mpi_test(plan.limit test-plan RANKS 2 ARGS past_the_limit ENV LADING_SHARED_LIMIT=1000000)
lading_mpi_test(plan.container test-plan RANKS 2 ARGS more_than_a_container_holds)
lading_mpi_test(plan.one-way test-plan RANKS 2 ARGS one_way_by_mpi)
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # the sanitizers end a program that has no address space
  foreach(victim 0 1)
    lading_mpi_test(plan.address-space.rank${victim} test-plan RANKS 2 ARGS short_of_address_space victim=${victim})
  endforeach()
endif()

# Shared memory within two pairs of ranks, and MPI between them.
if(MPI_C_COMPILER MATCHES "mpich" OR MPI_C_LIBRARIES MATCHES "mpich")
  lading_mpi_test(plan.two-machines test-plan RANKS 4 ARGS ranks-per-machine=2 ENV MPIR_CVAR_NUM_CLIQUES=2)
else()
  lading_mpi_test(plan.two-machines test-plan RANKS 4
    ENV LADING_SHARED_RANKS=2 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo)
endif()
