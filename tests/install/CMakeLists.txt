# Lading as a stranger meets it, outside the tree. A test is a function of a script, and builds with this build's
# compiler and MPI. Those labelled `packaging` compile Lading anew, and are left to `make test-packaging`.

if(MPI_C_LIBRARIES)
  list(GET MPI_C_LIBRARIES 0 mpi_library)
endif()
configure_file(build.sh.in build.sh @ONLY)

function(install_tests label script)
  foreach(case ${ARGN})
    add_test(NAME install.${case} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${script} ${case} $<CONFIG>)
    set_tests_properties(install.${case} PROPERTIES LABELS ${label} TIMEOUT 600 SKIP_RETURN_CODE 77)
    if(label STREQUAL install)
      set_tests_properties(install.${case} PROPERTIES FIXTURES_REQUIRED installed)
    else()
      set_tests_properties(install.${case} PROPERTIES COST 30) # so that they start first
    endif()
  endforeach()
endfunction()

install_tests(install installed.sh set_up)
set_tests_properties(install.set_up PROPERTIES FIXTURES_SETUP installed FIXTURES_REQUIRED "")
install_tests(install installed.sh package core_package package_from_cxx pkg_config)
install_tests(install other-mpi.sh refused_when_built swapped_library wrong_launcher same_family)
if(LADING_HDF5)
  install_tests(install installed.sh hdf5 wrong_hdf5)
endif()
if(shared IN_LIST LADING_KINDS)
  install_tests(install installed.sh symbols loaded_by_python)
  install_tests(install other-mpi.sh other_program)
endif()
install_tests(packaging packaging.sh tarball_and_debian_package fetch_content without_mpi)
