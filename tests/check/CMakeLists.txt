# A catalogue of wrong programs, each with the way it is caught. catalogue.h explains an entry, and main.c the arguments.

lading_test_program(test-check lading main.c local.c messages.c legal.c buffers.c collectives.c leftovers.c slips.c)
lading_test_program(test-check-hangs lading main.c hangs.c clock.c)

set(on LADING_CHECK=1 LADING_TIMEOUT=100)
lading_mpi_test(check.off test-check RANKS 2 ARGS local legal slips ENV LADING_CHECK=0)
lading_mpi_test(check.messages test-check RANKS 2 ARGS local legal messages buffers ENV ${on})
lading_mpi_test(check.slips test-check RANKS 1 ARGS slips ENV ${on})
set(impatient LADING_CHECK=1 LADING_TIMEOUT=0.3)
lading_mpi_test(check.hangs test-check-hangs RANKS 2 ENV ${impatient})
lading_mpi_test(check.real-clock test-check RANKS 1 ARGS receive_from_oneself ENV ${impatient})

# Above 8 ranks they always compare their calls by a collective. MPICH spins, and would take too long.
set(ranks 2 3)
if(MPI_C_LIBRARIES MATCHES openmpi)
  list(APPEND ranks 4 9)
endif()
lading_mpi_test(check.collectives test-check RANKS ${ranks} ARGS collectives mode=twice ENV ${on})

foreach(program group_never_waited_for plan_never_freed message_never_received message_freed_with_its_communicator)
  foreach(ending lad_finalize MPI_Finalize)
    lading_mpi_test(check.${ending}.${program} test-check RANKS 2 ARGS ${program} mode=${ending} ENV ${on})
  endforeach()
endforeach()

# The job must end with this message, and no other from Lading.
set(two_messages "lad_[a-z]+ on rank [0-9]+:.*lad_[a-z]+ on rank [0-9]+:")
function(fatal_program program ranks message)
  lading_fatal_test(check.fatal.${program} test-check ${ranks} "${message}" ARGS ${program} mode=fatal ENV ${on})
  set_property(TEST check.fatal.${program}.${ranks} APPEND PROPERTY FAIL_REGULAR_EXPRESSION "${two_messages}")
endfunction()
set(line "[a-z]+.c:[0-9]+")
fatal_program(int_into_float 2 "${line}: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at ${line}")
fatal_program(another_root 4 "${line}: lad_bcast on rank 0: rank 0 has root 0 at ${line}, but rank 3 has root 1 at ${line}")
fatal_program(bad_root_on_one_rank 3 "${line}: lad_bcast on rank 2: the root is 99")
fatal_program(plan_never_freed 3 "lad_finalize on rank 2: the plan at ${line} was never freed")
fatal_program(collective_against_finalize 2 "rank 0 calls lad_finalize.*, but rank 1 calls lad_barrier at ${line}")

# In a hang, each waiting rank has its say.
set(waiting "${line}: lad_recv on rank [01]: after 0.3 s, still waiting for tag 0 from rank [01]")
lading_fatal_test(check.fatal.hang test-check-hangs 2 "${waiting}.*${waiting}" ARGS both_receive_first mode=fatal
                  ENV ${impatient})
set_tests_properties(check.fatal.hang.2 PROPERTIES RUN_SERIAL ON) # the first to speak gives the other a real second

lading_test_program(test-check-half-ported lading half_ported.c)
function(half_ported name wanted unwanted)
  lading_mpi_test(check.half-ported.${name} test-check-half-ported RANKS 2 ARGS two_receivers ${ARGN} ENV ${on})
  set_tests_properties(check.half-ported.${name}.2 PROPERTIES FAIL_REGULAR_EXPRESSION "FAILED;${unwanted}"
                                                              PASS_REGULAR_EXPRESSION "${wanted}")
endfunction()
set(other_line "half_ported.c:[0-9]:")
half_ported(roomy "half_ported.c:100: warning: 2 of this line's messages did not go to Lading" ${other_line})
half_ported(exact "half_ported.c:100: warning: this send lacks .plain = true, if rank 1" ${other_line} room=10)
half_ported(without-init "half_ported.c:100: a send on rank 0: warning: .*.plain = true" "100:.*100:" init=0)
half_ported(mended "" warning plain=1 room=10)
lading_mpi_test(check.cut-off test-check-half-ported RANKS 2 ARGS a_record_that_is_cut_off ENV ${on})
set_tests_properties(check.cut-off.2 PROPERTIES FAIL_REGULAR_EXPRESSION warning)

# Ranks 0 and 1 start with one value, and rank 2 with another.
function(differing_setting name first second)
  set(program $<TARGET_FILE:test-check> another_layout_on_one_rank mode=fatal)
  add_test(NAME check.differing.${name} COMMAND ${LADING_LAUNCH} 2 env ${name}=${first} ${program} :
                                                ${MPIEXEC_NUMPROC_FLAG} 1 env ${name}=${second} ${program})
  set_tests_properties(check.differing.${name} PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS 3
    PASS_REGULAR_EXPRESSION "lad_init on rank 0: ${name} is ${first} on rank 0 but ${second} on rank 2"
    FAIL_REGULAR_EXPRESSION "the job went on;${two_messages}")
endfunction()
differing_setting(LADING_CHECK 1 0)
differing_setting(LADING_COUNT_LIMIT 64 32)

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
set(compile ${CMAKE_C_COMPILER} -fsyntax-only -I${PROJECT_SOURCE_DIR}/include ${mpi_includes}
            ${CMAKE_CURRENT_SOURCE_DIR}/refused.c)
add_test(NAME check.compiles COMMAND ${compile})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS refused.c)
file(STRINGS refused.c refusals REGEX "if defined ")
foreach(refusal ${refusals})
  string(REGEX MATCH "defined ([A-Z_]+) +// (.*)" refusal "${refusal}")
  add_test(NAME check.refused.${CMAKE_MATCH_1} COMMAND ${compile} -D${CMAKE_MATCH_1})
  set_tests_properties(check.refused.${CMAKE_MATCH_1} PROPERTIES ENVIRONMENT LC_ALL=C
                       PASS_REGULAR_EXPRESSION "error: [^\n]*${CMAKE_MATCH_2}")
endforeach()
