lading_test_program(test-embedding lading embedding.c)
lading_mpi_test(embedding test-embedding RANKS 1)
foreach(case nested_init one_finalize_for_two_inits hooks_under_own_init hook_under_lad_init
             finalize_in_a_hook first_call_in_a_hook)
  lading_mpi_test(embedding.${case} test-embedding RANKS 2 ARGS ${case})
endforeach()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(MPI_Session_init mpi.h LADING_MPI_HAS_SESSIONS)
if(LADING_MPI_HAS_SESSIONS)
  lading_mpi_test(embedding.sessions test-embedding RANKS 2 ARGS sessions)
endif()

set(line "embedding.c:[0-9]+: lad_send on rank 0:")
lading_fatal_test(embedding.fatal.zeroed-comm test-embedding 1 "${line} the communicator is" ARGS zeroed_comm)
lading_fatal_test(embedding.fatal.self test-embedding 2 "${line} the destination is 1, but the ranks are 0 to 0"
  ARGS peer_outside_self)

if(LADING_SHARED)
  add_executable(embedding-unload unload.c)
  lading_compile_as_user(embedding-unload)
  target_link_libraries(embedding-unload PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
  add_dependencies(embedding-unload lading-shared)
  lading_mpi_test(embedding.unload embedding-unload RANKS 2 ARGS $<TARGET_FILE:lading-shared>)
endif()
