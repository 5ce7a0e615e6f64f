# Right programs under stress, and wrong ones.

add_library(abuse-scenarios OBJECT scene.c types.c objects.c messages.c collectives.c plans.c windows.c)
set_target_properties(abuse-scenarios PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_compile_definitions(abuse-scenarios PRIVATE HAVE_JSON=$<BOOL:${JSON_C_FOUND}>)
target_compile_options(abuse-scenarios PRIVATE ${LADING_USER_WARNINGS})
target_link_libraries(abuse-scenarios PRIVATE lading::lading_static)

lading_test_program(abuse-threads lading_static threads.c)
target_link_libraries(abuse-threads PRIVATE abuse-scenarios Threads::Threads)
lading_mpi_test(abuse.threads abuse-threads RANKS 1)
lading_mpi_test(abuse.threads.plans abuse-threads RANKS 2 ARGS plans)

# Other builds have larger frames, and MPICH's own would hide Lading's.
if(LADING_ON_OPEN_MPI AND CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  lading_test_program(abuse-stack lading_static stack.c)
  target_link_libraries(abuse-stack PRIVATE abuse-scenarios Threads::Threads)
  lading_mpi_test(abuse.stack abuse-stack RANKS 1)
endif()

# The linker can redirect only the calls in the objects that it links.
if(NOT APPLE)
  set(wrapped malloc calloc realloc aligned_alloc free lad_data_open lad_arena_extend lad_arena_defer)
  list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  foreach(program allocations soak)
    lading_test_program(abuse-${program} lading_static ${program}.c allocator.c ../support/handles.c)
    target_link_libraries(abuse-${program} PRIVATE abuse-scenarios)
    target_link_options(abuse-${program} PRIVATE ${wrapped})
    target_include_directories(abuse-${program} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  endforeach()

  # Without a pool, every staging block is an allocation, and one that is kept is a leak.
  set(unpooled LADING_STAGING_LIMIT=0)
  lading_mpi_test(abuse.allocations abuse-allocations RANKS 1 ENV ${unpooled})
  # Only the scenarios. Under this limit even the few bytes that the ranks exchange in a set-up call need memory.
  lading_mpi_test(abuse.allocations.datatype abuse-allocations RANKS 1 ARGS types objects messages collectives plans windows
    ENV ${unpooled} LADING_TRANSFER=datatype LADING_COUNT_LIMIT=16 LADING_SHARED_RANKS=0)
  # With the checks on, a rank needs memory to tell the others that it has none.
  lading_mpi_test(abuse.allocations.set-up abuse-allocations RANKS 2 ARGS allocations ENV ${unpooled} LADING_CHECK=0)

  # AddressSanitizer holds freed memory back, which would look like growth.
  lading_mpi_test(abuse.soak abuse-soak RANKS 1
    ENV ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=0:thread_local_quarantine_size_kb=0)
endif()

lading_test_program(abuse-misuse lading misuse.c calls.c)
# It leaves work open at the end on purpose, which the checks would report, and MPI might not forgive in a window.
lading_mpi_test(abuse.misuse abuse-misuse RANKS 1 ARGS before_during_and_after_mpi
  ENV LADING_CHECK=0 LADING_SHARED_RANKS=0)
lading_mpi_test(abuse.misuse.setting abuse-misuse RANKS 1 ARGS with_a_malformed_setting ENV LADING_CHECK=yes)
add_test(NAME abuse.listed COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/listed.sh ${PROJECT_SOURCE_DIR})

# The model is that of the random trees, which links MPI without starting it.
set(fuzz_sources fuzz_types.c fuzz_views.c ../trees/oracle.c ../trees/build.c)
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  lading_program(abuse-fuzz lading ${fuzz_sources})
  target_link_options(abuse-fuzz PRIVATE -fsanitize=fuzzer)
else()
  lading_test_program(abuse-fuzz lading ${fuzz_sources} fuzz_seeded.c)
  add_test(NAME abuse.fuzz COMMAND abuse-fuzz)
endif()
