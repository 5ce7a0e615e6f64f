# Device buffers on a simulated GPU. ../gpu uses these two libraries too.

lading_objects(device-cases layouts.c refusals.c ../core/views.c)
lading_objects(device-simulator simulator.c)
target_include_directories(device-simulator PUBLIC ${PROJECT_SOURCE_DIR}/src)

lading_test_program(device-local core local.c simulated.c space.c)
target_link_libraries(device-local PRIVATE device-simulator device-cases)
add_test(NAME device.local COMMAND device-local)
add_test(NAME device.no-space COMMAND device-local without_a_space)
set_tests_properties(device.local device.no-space PROPERTIES TIMEOUT 300 ENVIRONMENT LADING_KERNEL=reference)

if(NOT LADING_MPI)
  return()
endif()

# Each run tries both answers of MPI, or the one that LADING_GPU_AWARE contradicts.
set(trials job.c collectives.c faults.c messages.c plans.c reductions.c)
lading_test_program(device-job lading ${trials} spy.c space.c)
target_link_libraries(device-job PRIVATE device-simulator)
set_source_files_properties(${trials} PROPERTIES COMPILE_OPTIONS -O0) # they take longer to optimise than to run
lading_mpi_test(device.asked device-job RANKS 2 ARGS messages collectives reductions plans faults ENV LADING_GPU_AWARE=auto)
lading_mpi_test(device.staged device-job RANKS 2 ARGS messages collectives reductions plans
  ENV LADING_GPU_AWARE=0 LADING_COUNT_LIMIT=16 LADING_TRANSFER=datatype)

# As if on two machines. MPICH spins when ranks share a core, so there each has one rank.
set(each 2)
if(MPI_C_COMPILER MATCHES "mpich" OR MPI_C_LIBRARIES MATCHES "mpich")
  set(each 1)
endif()
math(EXPR ranks "2 * ${each}")
lading_mpi_test(device.aware device-job RANKS ${ranks} ARGS messages collectives reductions plans
  ENV LADING_GPU_AWARE=1 LADING_SHARED_RANKS=${each})
