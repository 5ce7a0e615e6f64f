include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Each folder with a CMakeLists.txt is a suite. Only these need no MPI.
set(suites_without_mpi core device gpu object reach support)

if(LADING_MPI)
  # MPICH spins while it waits, so only Open MPI can run far more ranks than there are cores.
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
  check_symbol_exists(OPEN_MPI mpi.h LADING_ON_OPEN_MPI)
endif()

file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(suite ${list} DIRECTORY)
  if(LADING_MPI OR suite IN_LIST suites_without_mpi)
    add_subdirectory(${suite})
  endif()
endforeach()
