lading_test_program(test-object-mpi lading calls.c)
target_compile_definitions(test-object-mpi PRIVATE HAVE_JSON=$<BOOL:${JSON_C_FOUND}>)
target_link_libraries(test-object-mpi PRIVATE Threads::Threads)
lading_mpi_test(object-mpi test-object-mpi RANKS 1 2 3 4)

# Debian builds mpi4py for Open MPI and for its own Python.
if(JSON_C_FOUND AND MPI_C_LIBRARIES MATCHES "^/usr/lib/[^;]*openmpi")
  lading_test_program(test-object-peer lading peer.c)
  add_test(NAME object-mpi.python COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/with-python.sh
    ${PROJECT_BINARY_DIR}/launch $<TARGET_FILE:test-object-peer>)
  set_tests_properties(object-mpi.python PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS 2 SKIP_RETURN_CODE 77)
endif()
