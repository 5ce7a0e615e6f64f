lading_test_program(test-timers lading timers.c)
lading_mpi_test(profile.timers test-timers RANKS 1)

if(NOT EXISTS /usr/bin/python3)
  return()
endif()

lading_program(profile-job lading job.c)
target_link_libraries(profile-job PRIVATE Threads::Threads)

# Each runs the job, and reads what that has written.
function(profile_test case ranks)
  add_test(NAME profile.${case}.${ranks} COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/outputs.py ${case} ${ranks}
    ${LADING_LAUNCH} ${ranks} $<TARGET_FILE:profile-job>)
  set_tests_properties(profile.${case}.${ranks} PROPERTIES LABELS mpi TIMEOUT 120 PROCESSORS ${ranks})
endfunction()

foreach(case hints threads dropped)
  profile_test(${case} 1)
endforeach()
foreach(case figures table trace unwritable own_finalize)
  profile_test(${case} 2)
endforeach()
profile_test(figures 3)
