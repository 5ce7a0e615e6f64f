set(mpi_libdir ${CMAKE_INSTALL_FULL_LIBDIR})
if(MPI_C_LIBRARIES)
  list(GET MPI_C_LIBRARIES 0 mpi_library)
  get_filename_component(mpi_libdir ${mpi_library} DIRECTORY)
endif()

# Each case is a function in check.cmake. It builds as this build does, with the same compiler, flags and MPI.
function(install_test case)
  add_test(NAME install.${case} COMMAND ${CMAKE_COMMAND} -DCASE=${case}
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${case}
    -DCONFIG=$<CONFIG> -DLIBDIR=${CMAKE_INSTALL_LIBDIR} -DCOMPILER=${CMAKE_C_COMPILER} "-DFLAGS=${CMAKE_C_FLAGS}"
    -DMPICC=${MPI_C_COMPILER} -DMPI_LIBDIR=${mpi_libdir} -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
  # Every installation rewrites the build's manifest.
  set_tests_properties(install.${case} PROPERTIES LABELS mpi TIMEOUT 300 RESOURCE_LOCK install)
endfunction()

find_package(PkgConfig QUIET)
install_test(package)
install_test(core_package)
install_test(libraries_only)
install_test(pkg_config)
if(NOT PKG_CONFIG_FOUND)
  set_tests_properties(install.pkg_config PROPERTIES DISABLED ON)
endif()
