# Builds for CMAKE_SYSTEM_PROCESSOR with Debian's cross compiler, and runs the tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR})

# The emulator then needs no path to the target's C library.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
