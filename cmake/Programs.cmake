# Building and running the tests, the examples and the benchmarks.

# A program that uses Lading as a user's would. `library` is lading, hdf5 or core. One that reaches inside, by an internal
# header or by the linker's --wrap, asks for lading_static or core_static.
function(lading_program name library)
  add_executable(${name} ${ARGN})
  lading_compile_as_user(${name})
  target_link_libraries(${name} PRIVATE lading::${library} m)
endfunction()

# The same, with the checks and the runner of tests/support. It needs no main.
function(lading_test_program name library)
  add_executable(${name} ${ARGN})
  lading_compile_as_user(${name})
  if(library MATCHES "^(lading|hdf5)")
    target_link_libraries(${name} PRIVATE test-support-mpi)
  endif()
  target_link_libraries(${name} PRIVATE test-support lading::${library} m)
endfunction()

# Sources that several programs link, compiled once.
function(lading_objects name)
  add_library(${name} OBJECT ${ARGN})
  lading_compile_as_user(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
endfunction()

function(lading_compile_as_user target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE _DEFAULT_SOURCE)
  target_compile_options(${target} PRIVATE ${LADING_USER_WARNINGS})
endfunction()

if(LADING_MPI)
  configure_file(cmake/launch.in launch @ONLY)
  set(LADING_LAUNCH sh ${PROJECT_BINARY_DIR}/launch)
endif()

# lading_mpi_test(name program RANKS 1 2 [ARGS ...] [ENV NAME=value ...] [MATCHES regex])
function(lading_mpi_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "MATCHES" "RANKS;ARGS;ENV")
  foreach(ranks ${test_RANKS})
    add_test(NAME ${name}.${ranks} COMMAND ${LADING_LAUNCH} ${ranks} $<TARGET_FILE:${program}> ${test_ARGS})
    set_tests_properties(${name}.${ranks} PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS ${ranks} ENVIRONMENT "${test_ENV}")
    if(test_MATCHES)
      set_tests_properties(${name}.${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "${test_MATCHES}")
    endif()
  endforeach()
endfunction()

# lading_fatal_test(name program ranks message ARGS case [ENV NAME=value ...])
# The case must end the job with this message, a regular expression.
function(lading_fatal_test name program ranks message)
  lading_mpi_test(${name} ${program} RANKS ${ranks} MATCHES "${message}" ${ARGN})
  set_tests_properties(${name}.${ranks} PROPERTIES FAIL_REGULAR_EXPRESSION "the job went on;: FAILED ")
endfunction()
