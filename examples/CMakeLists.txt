foreach(example wordcount search cg sort particles transpose farm coupled)
  lading_program(${example} lading ${example}.c)
endforeach()

# These check their own results.
foreach(example cg sort particles transpose farm)
  lading_mpi_test(example.${example} ${example} RANKS 1 2 3 4)
endforeach()

lading_mpi_test(example.coupled coupled RANKS 2 5)
set(most 2)
if(LADING_ON_OPEN_MPI)
  set(most 8)
endif()
add_test(NAME example.cg.same-bits.${most}
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/same-bits.sh ${PROJECT_BINARY_DIR}/launch ${most} $<TARGET_FILE:cg>)
set_tests_properties(example.cg.same-bits.${most} PROPERTIES LABELS mpi TIMEOUT 300 PROCESSORS ${most})

# These read files, so they are also held to known answers, and given awkward and bad input.
foreach(example wordcount search cg)
  foreach(ranks 1 2 3 4)
    set(name example.${example}.input.${ranks})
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
lading_mpi_test(example.heat.stop heat RANKS 4 ARGS --stop heat.npy)
lading_mpi_test(example.heat.restart heat RANKS 3 ARGS --restart heat.npy restarted.ppm)
set_tests_properties(example.heat.stop.4 PROPERTIES FIXTURES_SETUP heat)
set_tests_properties(example.heat.restart.3 PROPERTIES FIXTURES_REQUIRED heat)

lading_program(fft lading fft.c)
lading_mpi_test(example.fft fft RANKS 1 2 4)
lading_mpi_test(example.fft.thin fft RANKS 3 ARGS 2 1 7)
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_LIBRARY fftw3)
if(FFTW_INCLUDE_DIR AND FFTW_LIBRARY)
  target_compile_definitions(fft PRIVATE WITH_FFTW)
  target_include_directories(fft SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
  target_link_libraries(fft PRIVATE ${FFTW_LIBRARY})
  lading_program(fft-by-sums lading fft.c)
  lading_mpi_test(example.fft.by-sums fft-by-sums RANKS 2)
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  lading_program(stars lading cxx/stars.cpp cxx/star.c)
  # It is linked as C, so that it gets the runtime of any sanitizer that the library was built with.
  set_target_properties(stars PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF LINKER_LANGUAGE C)
  lading_mpi_test(example.stars stars RANKS 1 3)
endif()

# Debian builds mpi4py for its own Open MPI and its own Python.
lading_program(probes lading python/probes.c)
if(MPI_C_LIBRARIES MATCHES "^/usr/lib/[^;]*openmpi" AND EXISTS /usr/bin/python3)
  lading_mpi_test(example.probes probes RANKS 1 ARGS : -n 1 /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/python/probes.py)
  set_tests_properties(example.probes.1 PROPERTIES PROCESSORS 2 SKIP_REGULAR_EXPRESSION "No module named")
endif()
