# lading_gpu_library(name runtime kernels): lading::<name>, from <name>.c and the compiled kernels.
function(lading_gpu_library name runtime kernels)
  lading_library(lading-${name})
  target_sources(lading-${name} PRIVATE ${name}.c ${kernels})
  target_link_libraries(lading-${name} PUBLIC lading-core ${runtime})
  set_target_properties(lading-${name} PROPERTIES LINKER_LANGUAGE C)
  lading_ship(lading-${name} ${name})

  # A program names nothing in this library, so the linker has to be told to keep it.
  target_link_options(lading-${name} INTERFACE LINKER:-u,lad_${name}_space)
  if(TARGET lading-${name}-shared)
    target_link_options(lading-${name}-shared INTERFACE
      LINKER:--push-state,--no-as-needed,$<TARGET_FILE:$<TARGET_NAME:lading-${name}-shared>>,--pop-state)
  endif()
endfunction()

# Without exceptions or guarded statics, the kernels need no C++ runtime.
set(headers ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

if(LADING_CUDA)
  # A library of its own, so that the C compiler's options stay away from nvcc.
  add_library(lading-cuda-kernel OBJECT kernels.cu)
  set_target_properties(lading-cuda-kernel PROPERTIES COMPILE_OPTIONS "" POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
  target_include_directories(lading-cuda-kernel PRIVATE ${headers})
  target_compile_options(lading-cuda-kernel PRIVATE -Xcompiler=-Wall,-Wextra,-fno-exceptions,-fno-threadsafe-statics
    $<$<BOOL:${LADING_WERROR}>:--Werror=all-warnings>)
  lading_gpu_library(cuda CUDA::cudart $<TARGET_OBJECTS:lading-cuda-kernel>)
endif()

if(LADING_HIP)
  list(TRANSFORM headers PREPEND -I OUTPUT_VARIABLE includes)
  list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE architectures)
  file(GLOB inputs *.h ${PROJECT_SOURCE_DIR}/include/lading/device.h)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/hip-kernels.o)
  add_custom_command(OUTPUT ${object} DEPENDS kernels.cu ${inputs} VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${LADING_HIPCC} ${architectures} ${includes} -DLAD_FOR_HIP -std=c++17 -O3
      -fPIC -fno-exceptions -fno-threadsafe-statics -Wall -Wextra $<$<BOOL:${LADING_WERROR}>:-Werror>
      -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o ${object})
  add_library(lading-hip-kernel OBJECT IMPORTED GLOBAL)
  set_property(TARGET lading-hip-kernel PROPERTY IMPORTED_OBJECTS ${object})
  add_custom_target(lading-hip-compiled DEPENDS ${object})
  lading_gpu_library(hip ${LADING_HIP_LIBRARY} $<TARGET_OBJECTS:lading-hip-kernel>)
  add_dependencies(lading-hip lading-hip-compiled)
  target_compile_definitions(lading-hip PRIVATE ${LADING_HIP_DEFINITIONS})
  target_include_directories(lading-hip SYSTEM PRIVATE ${LADING_HIP_INCLUDE_DIR})
endif()
