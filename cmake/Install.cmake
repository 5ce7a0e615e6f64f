# The headers, the libraries, the CMake package and lading.pc.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lading)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS lading-core EXPORT lading-core)
install(EXPORT lading-core NAMESPACE lading:: DESTINATION ${package_dir})

configure_package_config_file(cmake/lading-config.cmake.in lading-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(lading-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lading-config.cmake ${PROJECT_BINARY_DIR}/lading-config-version.cmake
  DESTINATION ${package_dir})

if(LADING_MPI)
  install(TARGETS lading EXPORT lading-mpi)
  install(EXPORT lading-mpi NAMESPACE lading:: DESTINATION ${package_dir})
  # Relative to the file itself, so that `cmake --install --prefix` works.
  file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(JSON_C_FOUND)
    set(pc_json ${JSON_C_LIBRARY})
  endif()
  configure_file(cmake/lading.pc.in lading.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/lading.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
