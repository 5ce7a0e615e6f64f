# Programs that must not compile, and programs that must compile silently: with the build's compiler, and with Clang.

set(compilers cc)
set(cc ${CMAKE_C_COMPILER})
find_program(LADING_CLANG clang)
if(LADING_CLANG AND NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  list(APPEND compilers clang)
  set(clang ${LADING_CLANG})
endif()

set(includes -I${PROJECT_SOURCE_DIR}/include)
foreach(folder ${MPI_C_INCLUDE_DIRS})
  list(APPEND includes -isystem${folder})
endforeach()

function(compile_test name compiler source)
  add_test(NAME compile.${name} COMMAND ${compiler} ${includes} ${ARGN} ${source}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(compile.${name} PROPERTIES LABELS compile TIMEOUT 300 ENVIRONMENT LC_ALL=C)
endfunction()

function(silent_test name compiler source)
  compile_test(${name} ${compiler} ${source} ${LADING_USER_WARNINGS} -Werror -S -o /dev/null ${ARGN})
endfunction()

# Each struct holds the one before it, so each description has to find another.
set(many "#include <lading/core.h>\ntypedef int s0;\n")
foreach(i RANGE 1 250)
  math(EXPR before "${i} - 1")
  string(APPEND many "typedef struct { s${before} inner; } s${i};\nLAD_STRUCT(s${i}, inner);\n")
endforeach()
string(APPEND many "lad_err keep(const s250 *one, lad_vec(s250) *all) { return lad_copy(lad_span(one, 1), all); }\n")
file(GENERATE OUTPUT many.c CONTENT "${many}")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS refused.c)
file(STRINGS refused.c refusals REGEX "^#ifdef [A-Z_]+ +// ")

foreach(compiler ${compilers})
  foreach(refusal ${refusals})
    string(REGEX MATCH "^#ifdef ([A-Z_]+) +// (.*)" refusal "${refusal}")
    string(TOLOWER ${compiler}.${CMAKE_MATCH_1} name)
    compile_test(${name} ${${compiler}} refused.c -std=c11 -fsyntax-only -D${CMAKE_MATCH_1})
    # Only the error's own line counts: the notes below it quote the macros, with all their messages.
    set_tests_properties(compile.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*(${CMAKE_MATCH_2})")
  endforeach()
  silent_test(${compiler}.no_mistake ${${compiler}} refused.c -std=c11)
  silent_test(${compiler}.calls.O0 ${${compiler}} calls.c -std=c11 -O0)
  silent_test(${compiler}.calls.O2 ${${compiler}} calls.c -std=c11 -O2)
  silent_test(${compiler}.many_structs ${${compiler}} ${CMAKE_CURRENT_BINARY_DIR}/many.c -std=c11 -O2)
endforeach()

foreach(compiler g++ clang++)
  string(REPLACE + x path LADING_${compiler})
  find_program(${path} ${compiler})
  if(${path})
    silent_test(${compiler} ${${path}} functions.cpp -std=c++11 -O2 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
  endif()
endforeach()
