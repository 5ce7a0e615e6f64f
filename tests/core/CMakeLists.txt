# Types, buffers and packing, without MPI.

function(core_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "ARGS;ENV")
  add_test(NAME core.${name} COMMAND core-${program} ${test_ARGS})
  set_tests_properties(core.${name} PROPERTIES LABELS core TIMEOUT 300 ENVIRONMENT "${test_ENV}")
endfunction()

set(topics structs constructors inspection vectors forms refusals copy portable large)
foreach(program ${topics} kernels settings sample)
  lading_test_program(core-${program} core ${program}.c)
endforeach()
target_sources(core-structs PRIVATE elsewhere.c)
target_sources(core-copy PRIVATE views.c)
target_sources(core-kernels PRIVATE views.c)

foreach(topic ${topics})
  core_test(${topic} ${topic})
endforeach()

core_test(large.generic large ENV LADING_ISA=generic)

set(views 1500)
if(CMAKE_CROSSCOMPILING)
  set(views 300) # emulation is slow
endif()
foreach(isa auto generic)
  foreach(kernel auto reference fixed shuffle transpose)
    core_test(kernels.${isa}.${kernel} kernels ARGS isa=${isa} kernel=${kernel} views=${views}
              ENV LADING_ISA=${isa} LADING_KERNEL=${kernel})
  endforeach()
endforeach()

function(malformed_setting name variable value rule)
  core_test(settings.${name} settings ARGS "message=${variable} is '${value}', but must be ${rule}"
            ENV "${variable}=${value}")
endfunction()
malformed_setting(kernel LADING_KERNEL Fixed "one of: auto reference fixed shuffle transpose")
malformed_setting(isa LADING_ISA avx512 "one of: auto generic")
malformed_setting(transfer LADING_TRANSFER packed "one of: auto pack datatype")
malformed_setting(small LADING_COUNT_LIMIT 15 "a whole number from 16 to 2147483647")
malformed_setting(large LADING_COUNT_LIMIT 2147483648 "a whole number from 16 to 2147483647")
malformed_setting(negative LADING_STAGING_LIMIT -1 "a whole number from 0")
malformed_setting(suffix LADING_STAGING_LIMIT 64M "a whole number from 0")
malformed_setting(huge LADING_STAGING_LIMIT 99999999999999999999 "a whole number from 0")
malformed_setting(check LADING_CHECK on "one of: 0 1")
malformed_setting(gpu LADING_GPU_AWARE yes "one of: auto 0 1")
malformed_setting(ranks LADING_SHARED_RANKS all "a whole number from 0 to 2147483647")
malformed_setting(shared LADING_SHARED_LIMIT 1G "a whole number from 0")
malformed_setting(unit LADING_TIMEOUT 30s "a number of seconds above 0")
malformed_setting(zero LADING_TIMEOUT 0.0 "a number of seconds above 0")
core_test(settings.valid settings ENV LADING_KERNEL= LADING_COUNT_LIMIT=16 LADING_STAGING_LIMIT=0 LADING_TIMEOUT=.5)
