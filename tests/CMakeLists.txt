include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Each folder with a CMakeLists.txt is a suite. Only these need no MPI.
set(suites_without_mpi core cuda device object reach support)

file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(suite ${list} DIRECTORY)
  if(LADING_MPI OR suite IN_LIST suites_without_mpi)
    add_subdirectory(${suite})
  endif()
endforeach()
