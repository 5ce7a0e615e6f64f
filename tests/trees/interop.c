/* The border between Lading's types and MPI's datatypes. */
#include "interop.h"

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    const int failures = test_decoding() + test_views() + test_external32();
    lad_finalize();
    return failures != 0;
}
