lading_test_program(test-failures lading failures.c)
lading_mpi_test(failures.unsupported test-failures RANKS 2 ARGS without_ulfm)

# Each case kills a rank or revokes the communicator, so it needs a job of its own.
check_symbol_exists(OMPI_HAVE_MPI_EXT_FTMPI "mpi.h;mpi-ext.h" LADING_HAS_ULFM)
if(NOT LADING_HAS_ULFM)
  return()
endif()

# The launcher's status says only that a rank has died, so the survivors' words are the result.
function(failure_test name program words)
  add_test(NAME failures.${name}.4 COMMAND ${LADING_LAUNCH} 4 --with-ft ulfm $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(failures.${name}.4 PROPERTIES LABELS ulfm TIMEOUT 60 PROCESSORS 4
    PASS_REGULAR_EXPRESSION "${words}" FAIL_REGULAR_EXPRESSION ": FAILED " ENVIRONMENT OMPI_MCA_async_mpi_finalize=1)
endfunction()

foreach(case a_plan_meets_a_dead_peer a_group_meets_a_dead_peer a_grid_meets_a_dead_peer a_revocation_ends_every_wait)
  failure_test(${case} test-failures "the survivors agree" ${case})
endforeach()
failure_test(unshared test-failures "the survivors agree" a_plan_meets_a_dead_peer)
set_property(TEST failures.unshared.4 APPEND PROPERTY ENVIRONMENT LADING_SHARED_RANKS=0)
failure_test(checked test-failures "the survivors agree" a_grid_meets_a_dead_peer)
set_property(TEST failures.checked.4 APPEND PROPERTY ENVIRONMENT LADING_CHECK=1)
failure_test(heat heat "3 ranks go on.* 0 cells differ" --lose-a-rank survivors.npy survivors.ppm)
