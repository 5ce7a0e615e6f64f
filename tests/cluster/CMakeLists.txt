# The launcher itself. These tests expect the hosts that HOSTS and SHM_SIZE ask for, and are skipped if it fell back.

lading_program(cluster-hosts lading hosts.c)
set(program $<TARGET_FILE:cluster-hosts>)

# cluster_test(name ranks command...)
function(cluster_test name ranks)
  add_test(NAME cluster.${name} COMMAND ${ARGN})
  set_tests_properties(cluster.${name} PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS ${ranks} SKIP_RETURN_CODE 77)
endfunction()

foreach(ranks 1 2 5)
  cluster_test(hosts.${ranks} ${ranks} ${LADING_LAUNCH} ${ranks} ${program})
endforeach()
cluster_test(two-programs.3 3 ${LADING_LAUNCH} 2 ${program} : ${MPIEXEC_NUMPROC_FLAG} 1 ${program})

foreach(case passes-through killed falls-back)
  cluster_test(${case} 2 sh ${CMAKE_CURRENT_SOURCE_DIR}/launcher.sh ${case} ${PROJECT_BINARY_DIR}/launch ${program})
endforeach()

include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_c_source_compiles("#include <mpi.h>\nint main(void) { _Static_assert(MPICH_NUMVERSION < 40200000, \"\"); }"
                        LADING_MPICH_BEFORE_4_2)

# The launcher preloads these libraries if they have been built. AddressSanitizer refuses to be loaded after another.
foreach(job finalize yield)
  add_library(mpich-${job} MODULE EXCLUDE_FROM_ALL mpich_${job}.c)
  lading_compile_as_user(mpich-${job})
  target_compile_definitions(mpich-${job} PRIVATE _GNU_SOURCE)
  target_link_libraries(mpich-${job} PRIVATE ${CMAKE_DL_LIBS})
  if(LADING_MPICH_BEFORE_4_2 AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_dependencies(lading mpich-${job}) # so that it is there whichever program is built
  endif()
endforeach()
