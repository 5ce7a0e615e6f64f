# lading_choose_launcher(): before find_package(MPI), makes MPIEXEC_EXECUTABLE the mpiexec that goes with
# MPI_C_COMPILER. FindMPI would take the first on the PATH, and another MPI's starts each rank as a job of its own.
function(lading_choose_launcher)
  get_filename_component(folder "${MPI_C_COMPILER}" DIRECTORY)
  get_filename_component(wrapper "${MPI_C_COMPILER}" NAME)
  if(wrapper MATCHES "^mpi[a-z]+(.*)$")
    find_program(MPIEXEC_EXECUTABLE NAMES mpiexec${CMAKE_MATCH_1} HINTS "${folder}" DOC "Runs MPI programs")
  endif()
endfunction()
