cmake_minimum_required(VERSION 3.16)
project(consumer C)

if(CORE_ONLY)
  find_package(lading REQUIRED COMPONENTS core)
else()
  find_package(lading REQUIRED)
  add_executable(with_mpi with_mpi.c)
  target_link_libraries(with_mpi PRIVATE lading::lading)
endif()

add_executable(without_mpi without_mpi.c)
target_link_libraries(without_mpi PRIVATE lading::core)
