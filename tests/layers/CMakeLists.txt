add_test(NAME layers.includes WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c "awk -f tests/layers/layers.awk -f tests/layers/includes.awk $(find src include -name '*.[ch]' -o -name '*.cu')")
add_test(NAME layers.symbols WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_EXPAND_LISTS
  COMMAND sh tests/layers/symbols.sh $<TARGET_OBJECTS:lading-core> $<TARGET_OBJECTS:lading>)
