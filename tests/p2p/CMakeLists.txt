set(message_topics forms messages vectors plain groups)
set(window_topics windows accumulate)
set(topics ${message_topics} ${window_topics} errors)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE sources)

lading_program(test-p2p lading main.c ${sources})
lading_mpi_test(p2p test-p2p RANKS 1 2 3 4 ARGS ${message_topics} errors)
# Without plain receivers, which on MPICH 4 cannot take large packed structs.
lading_mpi_test(p2p.pack test-p2p RANKS 2 ARGS forms messages vectors groups ENV LADING_TRANSFER=pack)
lading_mpi_test(p2p.datatype test-p2p RANKS 1 2 ARGS ${message_topics} errors ENV LADING_TRANSFER=datatype)
lading_mpi_test(p2p.count-limit test-p2p RANKS 1 2 ARGS ${message_topics} ENV LADING_COUNT_LIMIT=16)
lading_mpi_test(p2p.windows test-p2p RANKS 1 2 3 4 ARGS ${window_topics})
lading_mpi_test(p2p.windows.count-limit test-p2p RANKS 2 ARGS ${window_topics} ENV LADING_COUNT_LIMIT=16)

lading_program(test-p2p-threads lading threads.c)
target_link_libraries(test-p2p-threads PRIVATE Threads::Threads)
lading_mpi_test(p2p.threads test-p2p-threads RANKS 1 2 3 4)
lading_mpi_test(p2p.threads.datatype test-p2p-threads RANKS 1 ENV LADING_TRANSFER=datatype)

lading_program(test-p2p-lifetime lading lifetime.c)
lading_mpi_test(p2p.own-init test-p2p-lifetime RANKS 2 ARGS own-init)
lading_mpi_test(p2p.own-handler test-p2p-lifetime RANKS 1 ARGS own-handler)

# The case must print this message and end the job.
function(fatal_test case ranks message)
  lading_mpi_test(p2p.fatal.${case} test-p2p-lifetime RANKS ${ranks} ARGS ${case} MATCHES "${message}")
  set_tests_properties(p2p.fatal.${case}.${ranks} PROPERTIES FAIL_REGULAR_EXPRESSION "the job went on")
endfunction()
set(line "lifetime.c:[0-9]+:")
fatal_test(bad-rank 2 "${line} lad_send on rank 1: the destination is 2, but the ranks are 0 to 1")
fatal_test(too-long 2 "${line} lad_recv on rank 1: 'two' (has room for|holds) 2 int")
fatal_test(too-long-in-group 1 "${line} lad_recv on rank 0: 'two' (has room for|holds) 2 int")
fatal_test(null-comm 1 "${line} lad_barrier on rank 0: the communicator is MPI_COMM_NULL")
fatal_test(outside-window 1 "${line} lad_put on rank 0: 3 int from element 0 do not fit rank 0's window of 2")
fatal_test(plain-mpi 1 "an MPI call outside Lading: MPI says")
fatal_test(before-init 1 "${line} lad_send: MPI has not been started")
fatal_test(after-finalize 1 "${line} lad_send: MPI has been finalized")

# The linker can redirect only the calls in the objects that it links.
get_target_property(kind lading TYPE)
if(kind STREQUAL STATIC_LIBRARY AND NOT APPLE)
  lading_program(test-p2p-memory lading memory.c)
  target_link_options(test-p2p-memory PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free)
  # Its refused receives leave messages behind on purpose, which the checks would report.
  lading_mpi_test(p2p.memory test-p2p-memory RANKS 1 ENV LADING_CHECK=0 LADING_STAGING_LIMIT=0)
  lading_mpi_test(p2p.memory.datatype test-p2p-memory RANKS 1
    ENV LADING_CHECK=0 LADING_STAGING_LIMIT=0 LADING_TRANSFER=datatype LADING_COUNT_LIMIT=16)
endif()
