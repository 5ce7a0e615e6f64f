set(golden golden_atlas golden_flat golden_pointers)
list(TRANSFORM golden APPEND .c OUTPUT_VARIABLE golden_sources)
lading_test_program(test-object core main.c binary.c corruption.c graphs.c json.c golden.c ${golden_sources})
target_compile_definitions(test-object PRIVATE GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/golden")
add_test(NAME object COMMAND test-object)
add_test(NAME object.golden-unchanged COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/unchanged.cmake)
set(programs test-object)

# It replaces malloc, which the static programs of a cross build cannot.
if(NOT CMAKE_CROSSCOMPILING)
  lading_test_program(test-object-memory core memory.c)
  add_test(NAME object.memory COMMAND test-object-memory)
  set_tests_properties(object.memory PROPERTIES SKIP_RETURN_CODE 77)
  list(APPEND programs test-object-memory)
endif()

foreach(program ${programs})
  target_compile_definitions(${program} PRIVATE HAVE_JSON=$<BOOL:${JSON_C_FOUND}>)
endforeach()

if(JSON_C_FOUND)
  add_test(NAME object.locale COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/comma-locale.sh
    ${CMAKE_CURRENT_BINARY_DIR}/locale $<TARGET_FILE:test-object> ${golden} json decimal-point=,)
  set_tests_properties(object.locale PROPERTIES SKIP_RETURN_CODE 77)
endif()

# For `make fuzz`.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  foreach(format binary json)
    lading_program(fuzz-${format} core fuzz.c)
    target_compile_definitions(fuzz-${format} PRIVATE FUZZ_JSON=$<STREQUAL:${format},json>)
    target_link_options(fuzz-${format} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
