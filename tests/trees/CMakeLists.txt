lading_test_program(trees-random lading random.c tree.c oracle.c build.c)
lading_mpi_test(trees.random trees-random RANKS 1 ARGS trees=4000)
lading_mpi_test(trees.random-count-limit trees-random RANKS 1 ARGS trees=2000 first=4000 ENV LADING_COUNT_LIMIT=16)

lading_test_program(trees-interop lading decode.c views.c external32.c)
lading_mpi_test(trees.interop trees-interop RANKS 1)
lading_mpi_test(trees.interop-count-limit trees-interop RANKS 1 ENV LADING_COUNT_LIMIT=16)

# AddressSanitizer holds freed memory back, which would look like growth.
set(reuse_memory ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=0:thread_local_quarantine_size_kb=0)
lading_test_program(trees-lifetime lading lifetime.c elsewhere.c ../support/handles.c)
lading_mpi_test(trees.lifetime trees-lifetime RANKS 1 ARGS shapes=1000000 ENV ${reuse_memory})
# Few shapes, because MPICH 4.0 itself loses every derived type that a rank sends to itself.
lading_mpi_test(trees.lifetime-datatype trees-lifetime RANKS 1 ARGS shapes=1000 ENV LADING_TRANSFER=datatype ${reuse_memory})
