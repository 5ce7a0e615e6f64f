# The headers, the CMake package and the pkg-config files. Libraries.cmake installs the libraries.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/lading)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/lading)
if(LADING_MPI)
  configure_file(cmake/built_for.h.in built_for.h @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/built_for.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lading/detail)
endif()

if(LADING_CUDA)
  get_property(LADING_CUDA_LINKS TARGET lading-cuda PROPERTY INTERFACE_LINK_LIBRARIES)
endif()
configure_package_config_file(cmake/lading-config.cmake.in lading-config.cmake
  INSTALL_DESTINATION ${LADING_PACKAGE_DIR} PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(lading-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lading-config.cmake ${PROJECT_BINARY_DIR}/lading-config-version.cmake
  cmake/Launcher.cmake DESTINATION ${LADING_PACKAGE_DIR})

# install_pkg_config(library...): <first>-static.pc, <first>-shared.pc, and <first>.pc for the default of the two.
# Their paths are relative to the files themselves, so that an installation can be moved.
function(install_pkg_config name)
  file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(shared_libs -L\${libdir} -Wl,-rpath,\${libdir})
  set(static_libs "")
  foreach(library ${ARGV})
    list(APPEND shared_libs -l${library})
    list(APPEND static_libs \${libdir}/lib${library}.a) # -l would take the shared one
  endforeach()
  if(JSON_C_FOUND)
    list(APPEND static_libs ${JSON_C_LIBRARY})
  endif()
  list(APPEND static_libs -lm -pthread)

  set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  foreach(kind ${LADING_KINDS})
    list(JOIN ${kind}_libs " " libs)
    configure_file(cmake/lading.pc.in ${name}-${kind}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}-${kind}.pc DESTINATION ${folder})
  endforeach()
  install(FILES ${PROJECT_BINARY_DIR}/${name}-${LADING_DEFAULT_KIND}.pc DESTINATION ${folder} RENAME ${name}.pc)
endfunction()

install_pkg_config(lading-core)
if(LADING_MPI)
  install_pkg_config(lading lading-core)
endif()
