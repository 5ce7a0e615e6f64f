# What lading_test_program links, and the tests of the runner.

function(support_library name library)
  add_library(${name} STATIC ${ARGN})
  lading_compile_as_user(${name})
  # Only the headers: each program chooses between the static and the shared libraries.
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:lading::${library},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

support_library(test-support core check.c test.c main.c)
if(LADING_MPI)
  support_library(test-support-mpi lading job.c job_main.c)
  target_link_libraries(test-support-mpi PRIVATE MPI::MPI_C)
endif()

add_test(NAME support.alone-cases-run COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/alone.sh ${PROJECT_SOURCE_DIR}/tests)

# The sample, with these arguments, prints this and ends with this status.
lading_test_program(support-sample core sample.c)
function(runner_test name output status)
  add_test(NAME support.${name} COMMAND sh -c "\"$@\"; echo \"=$?\"" sh
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:support-sample> ${ARGN})
  set_tests_properties(support.${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n?=${status}\n$")
endfunction()
runner_test(all "[(]b[)][(]a[)]" 0)
runner_test(selected "[(]a[)][(]b[)][(]a[)][(]b[)]" 0 first_by_name sample sample.second_by_name)
runner_test(alone "[(]c[)]" 0 by_itself)
runner_test(not-alone "'by_itself' must run alone" 2 by_itself sample)
runner_test(unknown "'first' selects no case" 2 sample first)
runner_test(failure ".*sample.c:[0-9]+: FAILED .* in sample.first_by_name, seed 7\n[)]" 1 sum=5)
runner_test(unknown-option ".*FAILED sums=4.*no case asked for this option" 1 sums=4)
