foreach(example wordcount search sort particles transpose farm)
  lading_program(${example} lading ${example}.c)
endforeach()

# These check their own results.
foreach(example sort particles transpose farm)
  lading_mpi_test(example.${example} ${example} RANKS 1 2 3 4)
endforeach()

# These two read files, so they are also held to known answers, and given awkward and bad input.
foreach(example wordcount search)
  foreach(ranks 1 2 3 4)
    set(name example.${example}.${ranks})
    add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check-input.sh
      ${example} ${PROJECT_BINARY_DIR}/launch ${ranks} $<TARGET_FILE:${example}>)
    set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS ${ranks})
  endforeach()
endforeach()

if(JSON_C_FOUND)
  lading_program(config lading config.c)
  lading_mpi_test(example.config config RANKS 1 3 ARGS ${CMAKE_CURRENT_SOURCE_DIR}/data/config.json
    MATCHES "\"steps\":2000,\"time_step\":0.005,.*quay.*every rank has")
endif()

lading_program(heat lading heat.c)
lading_mpi_test(example.heat heat RANKS 1 2 3 4 6)
