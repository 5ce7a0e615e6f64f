set(message_topics forms messages vectors plain groups short combining)
set(window_topics windows accumulate atomics)
set(topics ${message_topics} ${window_topics} errors)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE sources)

lading_test_program(test-p2p lading ${sources} lifetime.c)
lading_mpi_test(p2p test-p2p RANKS 1 2 3 4 ARGS ${message_topics} errors)
# Without plain receivers, which on MPICH 4 cannot take large packed structs.
lading_mpi_test(p2p.pack test-p2p RANKS 2 ARGS forms messages vectors groups ENV LADING_TRANSFER=pack)
lading_mpi_test(p2p.datatype test-p2p RANKS 1 2 ARGS ${message_topics} errors ENV LADING_TRANSFER=datatype)
lading_mpi_test(p2p.count-limit test-p2p RANKS 1 2 ARGS ${message_topics} ENV LADING_COUNT_LIMIT=16)
lading_mpi_test(p2p.windows test-p2p RANKS 1 2 3 4 ARGS ${window_topics})
lading_mpi_test(p2p.windows.count-limit test-p2p RANKS 2 ARGS ${window_topics} ENV LADING_COUNT_LIMIT=16)
if(LADING_ON_OPEN_MPI)
  lading_mpi_test(p2p.windows.no-component test-p2p RANKS 1 ARGS no_component_for_one_rank ENV OMPI_MCA_osc=sm)
endif()

lading_test_program(test-p2p-sweep lading sweep.c)
foreach(route auto pack datatype)
  lading_mpi_test(p2p.sweep.${route} test-p2p-sweep RANKS 2 ENV LADING_TRANSFER=${route})
endforeach()

lading_test_program(test-p2p-threads lading threads.c)
target_link_libraries(test-p2p-threads PRIVATE Threads::Threads)
lading_mpi_test(p2p.threads test-p2p-threads RANKS 1 2 3 4)
lading_mpi_test(p2p.threads.datatype test-p2p-threads RANKS 1 ENV LADING_TRANSFER=datatype)

lading_mpi_test(p2p.own-init test-p2p RANKS 2 ARGS own_init)
lading_mpi_test(p2p.own-handler test-p2p RANKS 1 ARGS own_handler)
lading_mpi_test(p2p.different-settings test-p2p RANKS 2 ARGS different_settings)

set(line "lifetime.c:[0-9]+:")
lading_fatal_test(p2p.fatal.bad-rank test-p2p 2
  "${line} lad_send on rank 1: the destination is 2, but the ranks are 0 to 1" ARGS bad_rank)
lading_fatal_test(p2p.fatal.too-long test-p2p 2
  "${line} lad_recv on rank 1: 'two' (has room for|holds) 2 int" ARGS lifetime.too_long)
lading_fatal_test(p2p.fatal.too-long-in-group test-p2p 1
  "${line} lad_recv on rank 0: 'two' (has room for|holds) 2 int" ARGS too_long_in_group)
lading_fatal_test(p2p.fatal.null-comm test-p2p 1
  "${line} lad_barrier on rank 0: the communicator is MPI_COMM_NULL" ARGS null_comm)
lading_fatal_test(p2p.fatal.outside-window test-p2p 1
  "${line} lad_put on rank 0: 3 int from element 0 do not fit rank 0's window of 2" ARGS outside_window)
lading_fatal_test(p2p.fatal.plain-mpi test-p2p 1
  "an MPI call outside Lading: MPI says" ARGS plain_mpi)
lading_fatal_test(p2p.fatal.after-finalize test-p2p 1
  "${line} lad_send: MPI has been finalized" ARGS after_finalize)
