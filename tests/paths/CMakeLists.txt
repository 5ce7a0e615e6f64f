lading_test_program(test-paths lading_static paths.c)
target_include_directories(test-paths PRIVATE ${PROJECT_SOURCE_DIR}/src)
lading_mpi_test(paths test-paths RANKS 1 ENV LADING_STAGING_LIMIT=4000000)
