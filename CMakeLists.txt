cmake_minimum_required(VERSION 3.16)
project(lading VERSION 0.1.0 DESCRIPTION "Typed MPI for C" LANGUAGES C)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  option(BUILD_TESTING "Build the tests, the examples and the benchmarks" ON)
  set(LADING_EXTRAS ${BUILD_TESTING})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()
option(LADING_MPI "Build lading::lading; without it, only lading::core" ON)
option(LADING_WERROR "Make warnings in the libraries errors" OFF)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
if(LADING_MPI)
  find_package(MPI 3.1 REQUIRED COMPONENTS C)
endif()

# What users' code must stay silent under; the libraries are held to more.
set(LADING_USER_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion)

add_subdirectory(src)
include(cmake/Install.cmake)

if(LADING_EXTRAS)
  enable_testing()
  include(cmake/Programs.cmake)
  add_subdirectory(tests)
  if(LADING_MPI)
    add_subdirectory(examples)
    add_subdirectory(bench)
  endif()
endif()
