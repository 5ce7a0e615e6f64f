# NumPy's dtypes, and what tools/test-all needs. The examples have the C++ program and the Python rank.

lading_test_program(reach-dtypes core dtypes.c)
add_test(NAME reach.dtypes COMMAND reach-dtypes)

# This machine's NumPy also reads what an emulated processor writes.
if(EXISTS /usr/bin/python3)
  lading_test_program(reach-samples core samples.c)
  target_compile_definitions(reach-samples PRIVATE IS_CROSS_BUILD=$<BOOL:${CMAKE_CROSSCOMPILING}>)
  add_test(NAME reach.numpy COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/samples.py
    $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,foreign,native> ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:reach-samples>)
  set_tests_properties(reach.numpy PROPERTIES TIMEOUT 300 SKIP_REGULAR_EXPRESSION "No module named 'numpy'")
endif()

if(LADING_MPI)
  lading_program(reach-platform lading platform.c)
endif()
