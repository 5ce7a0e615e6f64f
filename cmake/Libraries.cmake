# From a static library to all that users get of it.

set(LADING_KINDS static)
set(LADING_DEFAULT_KIND static)
get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(can_share AND (LADING_SHARED OR BUILD_SHARED_LIBS))
  list(APPEND LADING_KINDS shared)
  if(BUILD_SHARED_LIBS)
    set(LADING_DEFAULT_KIND shared)
  endif()
endif()

set(LADING_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/lading)

# Has the linker export only what Exports.cmake finds to be needed, and bind the library's calls to its own functions.
function(lading_limit_exports target)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  set(users $<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},LADING_USER_ARCHIVES>>)
  file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/*.h)
  add_custom_command(OUTPUT ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DARCHIVE=$<TARGET_FILE:${target}> "-DUSERS=${users}"
      -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DVERSION=${PROJECT_VERSION} -DOUTPUT=${script}
      -P ${PROJECT_SOURCE_DIR}/cmake/Exports.cmake
    DEPENDS ${target} ${users} ${headers} ${PROJECT_SOURCE_DIR}/cmake/Exports.cmake)
  target_sources(${target}-shared PRIVATE ${script})
  set_property(TARGET ${target}-shared PROPERTY LINK_DEPENDS ${script})
  target_link_options(${target}-shared PRIVATE LINKER:--version-script=${script} LINKER:-Bsymbolic-functions)
endfunction()

# Makes <target>-shared from the same objects. Where <target> links another of our libraries, it links the shared one.
function(lading_add_shared target)
  add_library(${target}-shared SHARED $<TARGET_OBJECTS:${target}>)
  add_dependencies(${target}-shared ${target})
  get_property(other_objects TARGET ${target} PROPERTY SOURCES)
  list(FILTER other_objects INCLUDE REGEX "TARGET_OBJECTS")
  target_sources(${target}-shared PRIVATE ${other_objects})
  set_target_properties(${target}-shared PROPERTIES OUTPUT_NAME ${target} LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${target}-shared APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_COMPILE_FEATURES INTERFACE_COMPILE_DEFINITIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target}-shared PROPERTY ${property} "${value}")
  endforeach()

  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(public TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "^::@") # CMake's marks for the folder that a link was made in
  foreach(library ${libraries})
    set(scope PRIVATE)
    if(TARGET ${library} AND library IN_LIST public)
      set(scope PUBLIC)
    endif()
    if(TARGET ${library}-shared)
      set(library ${library}-shared)
    endif()
    target_link_libraries(${target}-shared ${scope} ${library})
  endforeach()

  if(NOT APPLE)
    lading_limit_exports(${target})
  endif()
endfunction()

# Gives and installs lading::<name>_static, lading::<name>_shared, and lading::<name> for the default of the two.
# Call it once the target is linked. The target may use the internals of any library that was shipped before it.
function(lading_ship target name)
  set_property(TARGET ${target} PROPERTY POSITION_INDEPENDENT_CODE ON)
  set(static_target ${target})
  set(shared_target ${target}-shared)
  if(shared IN_LIST LADING_KINDS)
    lading_add_shared(${target})
    get_property(lower_libraries GLOBAL PROPERTY LADING_SHIPPED)
    foreach(lower ${lower_libraries})
      set_property(TARGET ${lower} APPEND PROPERTY LADING_USER_ARCHIVES $<TARGET_FILE:${target}>)
      add_dependencies(${lower}-shared ${target})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY LADING_SHIPPED ${target})
  endif()

  foreach(kind ${LADING_KINDS})
    add_library(lading::${name}_${kind} ALIAS ${${kind}_target})
    set_property(TARGET ${${kind}_target} PROPERTY EXPORT_NAME ${name}_${kind})
    if(LADING_INSTALL)
      install(TARGETS ${${kind}_target} EXPORT lading-${name})
    endif()
  endforeach()
  add_library(lading::${name} ALIAS ${${LADING_DEFAULT_KIND}_target})
  if(LADING_INSTALL)
    install(EXPORT lading-${name} NAMESPACE lading:: FILE ${name}-targets.cmake DESTINATION ${LADING_PACKAGE_DIR})
  endif()
endfunction()
