# lading::cuda on a GPU, where there is one; and the same programs on a mock of CUDA's runtime, everywhere.
if(NOT LADING_CUDA)
  return()
endif()

function(cuda_test name)
  add_test(NAME cuda.${name} COMMAND ${ARGN})
  set_tests_properties(cuda.${name} PROPERTIES LABELS cuda TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

lading_test_program(cuda-gpu cuda main.c gpu.c)
target_link_libraries(cuda-gpu PRIVATE device-cases)
cuda_test(gpu cuda-gpu rounds=1000)

cuda_test(installed sh ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} "$<CONFIG>"
  -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS}" -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)

lading_objects(cuda-mock mock.c)
target_include_directories(cuda-mock PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cuda-mock SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

# It gets the library's own object for space.c, and neither the kernel nor the real runtime.
function(mocked_program name library)
  lading_test_program(${name} ${library}_static ${ARGN} $<FILTER:$<TARGET_OBJECTS:lading-cuda>,INCLUDE,space[.]c>)
  add_dependencies(${name} lading-cuda)
  target_link_libraries(${name} PRIVATE cuda-mock device-simulator)
endfunction()

mocked_program(cuda-mocked core main.c gpu.c ../device/simulated.c)
target_compile_definitions(cuda-mocked PRIVATE MOCK)
target_link_libraries(cuda-mocked PRIVATE device-cases)
cuda_test(mocked cuda-mocked rounds=40)
set_tests_properties(cuda.gpu cuda.mocked PROPERTIES ENVIRONMENT LADING_KERNEL=reference)

mocked_program(cuda-mocked-bench core ${PROJECT_SOURCE_DIR}/bench/device.c)
cuda_test(mocked-bench cuda-mocked-bench 64 1)
cuda_test(bench bench-cuda 1024 1)

add_custom_target(cuda-tests)
add_dependencies(cuda-tests cuda-gpu cuda-mocked cuda-mocked-bench bench-cuda)
if(shared IN_LIST LADING_KINDS)
  add_dependencies(cuda-tests lading-cuda-shared)
endif()

if(LADING_MPI)
  mocked_program(cuda-mocked-heat lading ${PROJECT_SOURCE_DIR}/examples/cuda/heat.c mock_step.c)
  target_include_directories(cuda-mocked-heat PRIVATE ${PROJECT_SOURCE_DIR}/examples/cuda)
  foreach(program cuda-mocked-heat heat-cuda)
    string(REGEX REPLACE "^cuda-|-cuda$" "" name ${program})
    cuda_test(${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/same-heat.sh ${PROJECT_BINARY_DIR}/launch $<TARGET_FILE:heat>
      $<TARGET_FILE:${program}>)
    set_tests_properties(cuda.${name} PROPERTIES RESOURCE_LOCK heat-images)
  endforeach()
  add_dependencies(cuda-tests heat heat-cuda cuda-mocked-heat)
  if(shared IN_LIST LADING_KINDS)
    add_dependencies(cuda-tests lading-shared)
  endif()
endif()
