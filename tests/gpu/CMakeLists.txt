# lading::cuda and lading::hip on a GPU, where there is one; and the same programs on a mock of the runtime, everywhere.

function(gpu_test name)
  add_test(NAME ${vendor}.${name} COMMAND ${ARGN})
  set_tests_properties(${vendor}.${name} PROPERTIES LABELS ${vendor} TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

# It gets the library's own object for the space, and neither the kernels nor the real runtime.
function(mocked_program name library)
  lading_test_program(${name} ${library}_static ${ARGN} $<FILTER:$<TARGET_OBJECTS:lading-${vendor}>,INCLUDE,/${vendor}[.]c>)
  add_dependencies(${name} lading-${vendor})
  target_link_libraries(${name} PRIVATE ${vendor}-mock ${vendor}-headers device-simulator)
endfunction()

# gpu_suite(includes definitions [option for a project that uses the library...])
function(gpu_suite includes definitions)
  add_library(${vendor}-headers INTERFACE)
  target_include_directories(${vendor}-headers INTERFACE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${vendor}-headers SYSTEM INTERFACE ${includes})
  target_compile_definitions(${vendor}-headers INTERFACE ${definitions})

  lading_test_program(${vendor}-gpu ${vendor} main.c gpu.c)
  target_link_libraries(${vendor}-gpu PRIVATE device-cases ${vendor}-headers ${runtime})
  gpu_test(gpu ${vendor}-gpu rounds=1000)

  gpu_test(installed sh ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${vendor} ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} "$<CONFIG>"
    ${CMAKE_C_COMPILER} "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS}" ${ARGN})

  lading_objects(${vendor}-mock mock.c)
  target_link_libraries(${vendor}-mock PRIVATE ${vendor}-headers)
  mocked_program(${vendor}-mocked core main.c gpu.c ../device/simulated.c)
  target_compile_definitions(${vendor}-mocked PRIVATE MOCK)
  target_link_libraries(${vendor}-mocked PRIVATE device-cases)
  gpu_test(mocked ${vendor}-mocked rounds=40)
  set_tests_properties(${vendor}.gpu ${vendor}.mocked PROPERTIES ENVIRONMENT LADING_KERNEL=reference)

  # All that is installed must have been built.
  add_custom_target(${vendor}-tests)
  add_dependencies(${vendor}-tests ${vendor}-gpu ${vendor}-mocked)
  foreach(library lading-${vendor}-shared lading lading-shared lading-hdf5 lading-hdf5-shared)
    if(TARGET ${library})
      add_dependencies(${vendor}-tests ${library})
    endif()
  endforeach()
endfunction()

if(LADING_HIP)
  set(vendor hip)
  set(runtime ${LADING_HIP_LIBRARY})
  gpu_suite(${LADING_HIP_INCLUDE_DIR} "${LADING_HIP_DEFINITIONS}")
endif()

if(NOT LADING_CUDA)
  return()
endif()
set(vendor cuda)
set(runtime CUDA::cudart)
gpu_suite("${CUDAToolkit_INCLUDE_DIRS}" "" -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)

mocked_program(cuda-mocked-bench core ${PROJECT_SOURCE_DIR}/bench/device.c)
gpu_test(mocked-bench cuda-mocked-bench 64 1)
gpu_test(bench bench-cuda 1024 1)

add_dependencies(cuda-tests cuda-mocked-bench bench-cuda)

if(LADING_MPI)
  mocked_program(cuda-mocked-heat lading ${PROJECT_SOURCE_DIR}/examples/cuda/heat.c mock_step.c)
  target_include_directories(cuda-mocked-heat PRIVATE ${PROJECT_SOURCE_DIR}/examples/cuda)
  foreach(program cuda-mocked-heat heat-cuda)
    string(REGEX REPLACE "^cuda-|-cuda$" "" name ${program})
    gpu_test(${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/same-heat.sh ${PROJECT_BINARY_DIR}/launch $<TARGET_FILE:heat>
      $<TARGET_FILE:${program}>)
    set_tests_properties(cuda.${name} PROPERTIES RESOURCE_LOCK heat-images)
  endforeach()
  add_dependencies(cuda-tests heat heat-cuda cuda-mocked-heat)
endif()
