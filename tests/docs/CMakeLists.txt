# Compiles every ```c block of README.md and docs/*.md, with warnings as errors and the page's own line numbers.
#
# - A block with `int main` is a whole program. It is run on 2 ranks, and must exit with 0.
# - Any other block is compiled as a function's body, after prelude.h. Its paragraphs up to the last one with a line
#   that starts with #include, #define, typedef, static, LAD_STRUCT, LAD_OPAQUE, LAD_DECLARE or LAD_OP go to
#   file scope instead, where the page's later blocks see them too.
# - Mark code that must not compile as ```text.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} extract.awk)

set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
file(REMOVE_RECURSE ${blocks})
file(MAKE_DIRECTORY ${blocks})
execute_process(COMMAND awk -v out=${blocks} -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages} /dev/null)
file(GLOB fragments ${blocks}/page-*.c)
file(GLOB programs ${blocks}/program-*.c)

set(library lading)
if(LADING_HDF5)
  set(library hdf5)
else()
  list(FILTER fragments EXCLUDE REGEX "page-hdf5")
  list(FILTER programs EXCLUDE REGEX "program-hdf5")
endif()

# The test builds these, so that a slip in a page cannot stop the rest of the build.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_library(docs-blocks OBJECT EXCLUDE_FROM_ALL ${fragments})
set_target_properties(docs-blocks PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_include_directories(docs-blocks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(docs-blocks PRIVATE ${LADING_USER_WARNINGS} -Werror -O0 -Wno-shadow -Wno-unused -Wno-uninitialized)
target_link_libraries(docs-blocks PRIVATE lading::${library})

add_test(NAME docs.compile COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target docs-blocks)
set_tests_properties(docs.compile PROPERTIES FIXTURES_SETUP docs RUN_SERIAL ON)

foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "^program-" "" name ${name})
  lading_program(docs-${name} ${library} ${source})
  set_target_properties(docs-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_compile_options(docs-${name} PRIVATE -Werror -UNDEBUG)
  add_dependencies(docs-blocks docs-${name})
  lading_mpi_test(docs.${name} docs-${name} RANKS 2)
  set_tests_properties(docs.${name}.2 PROPERTIES FIXTURES_REQUIRED docs)
endforeach()

# The shell expands the patterns, so these need no new configuration for a new page or header.
add_test(NAME docs.names WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c "awk -f tests/docs/names.awk docs/reference.md include/lading/*.h include/lading/detail/builtins.h")
add_test(NAME docs.links WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c "awk -f tests/docs/links.awk README.md docs/*.md")
