/* The main of a program without MPI. It is in an archive, so the linker takes it only where there is no other. */
#include "support/test.h"

int main(int argc, char **argv) {
    tests_select(argc, argv);
    tests_run();
    return tests_status();
}
