# lading_library(target folder...): a static library of those folders' sources. lading_ship makes the rest from it.
function(lading_library target)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  set(sources "")
  if(patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  endif()
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_features(${target} PUBLIC c_std_11)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE LAD_BUILDING_ LAD_NO_MACROS _POSIX_C_SOURCE=200809L)
  target_compile_options(${target} PRIVATE ${LADING_USER_WARNINGS} -fno-semantic-interposition
    -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wwrite-strings
    $<$<BOOL:${LADING_WERROR}>:-Werror>)
endfunction()

# GCC copies and clears structs such as lad_buf with `rep` instructions, which take longer to start than memcpy to end.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mstringop-strategy=libcall LADING_HAS_STRINGOP_STRATEGY)
if(LADING_HAS_STRINGOP_STRATEGY AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_compile_options(-mstringop-strategy=libcall)
endif()

# These read what was just written, a word at a time. A wider load would have to wait for those stores.
check_c_compiler_flag(-fno-tree-slp-vectorize LADING_HAS_NO_SLP)
if(LADING_HAS_NO_SLP)
  set_source_files_properties(view/shape.c view/select.c view/ints.c pack/small.c p2p/small.c p2p/view_cache.c exec/light.c exec/group_state.c coll/calls.c coll/reduce.c
    algo/accumulate.c
    PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# A call of MPI then saves a jump.
check_c_compiler_flag(-fno-plt LADING_HAS_NO_PLT)
if(LADING_HAS_NO_PLT)
  set_property(SOURCE p2p/flat.c p2p/small.c exec/light.c coll/calls.c coll/fold.c coll/reduce.c
    APPEND PROPERTY COMPILE_OPTIONS -fno-plt)
endif()

lading_library(lading-core base type view pack object)
target_link_libraries(lading-core PRIVATE Threads::Threads m)
target_sources(lading-core PRIVATE
  pack/kernels/reference.c pack/kernels/generic.c pack/kernels/shuffle.c pack/kernels/permute.c
  pack/kernels/transpose.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  target_sources(lading-core PRIVATE pack/kernels/avx2.c pack/kernels/avx512.c)
  set_source_files_properties(pack/kernels/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  target_compile_definitions(lading-core PRIVATE LAD_HAVE_AVX2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_sources(lading-core PRIVATE pack/kernels/neon.c)
  target_compile_definitions(lading-core PRIVATE LAD_HAVE_NEON)
endif()

if(JSON_C_FOUND)
  file(GLOB json_sources CONFIGURE_DEPENDS object/json/*.c)
  target_sources(lading-core PRIVATE ${json_sources})
  target_compile_definitions(lading-core PRIVATE LAD_HAVE_JSON)
  target_include_directories(lading-core SYSTEM PRIVATE ${JSON_C_INCLUDE_DIR})
  target_link_libraries(lading-core PRIVATE ${JSON_C_LIBRARY})
endif()
lading_ship(lading-core core)

if(LADING_MPI)
  lading_library(lading bridge profile check context transport exec plan p2p coll rma dist algo io)
  target_link_libraries(lading PUBLIC lading-core MPI::MPI_C PRIVATE Threads::Threads m)
  # Exact sums rest on IEEE arithmetic, whatever flags an enclosing project has.
  set_property(SOURCE algo/accumulate.c algo/balance.c algo/keys.c algo/reader.c algo/total.c type/number.c
    APPEND PROPERTY COMPILE_OPTIONS -O3 -fno-fast-math -ffp-contract=off)
  # In C++, mpi.h would bring the bindings that MPI 3 removed, and they need a library of their own.
  foreach(macro OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_compile_definitions(lading INTERFACE $<$<COMPILE_LANGUAGE:CXX>:${macro}>)
  endforeach()
  lading_ship(lading lading)
endif()

if(LADING_HDF5)
  add_subdirectory(hdf5)
endif()
add_subdirectory(gpu)
