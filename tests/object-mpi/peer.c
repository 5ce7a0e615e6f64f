/* Rank 0 of a job whose rank 1 is peer.py. Python cannot join in lad_init, so this starts MPI itself. */
#include "support/test.h"

#include <lading.h>

#include <math.h>
#include <stdlib.h>

typedef struct run {
    char *name;
    uint64_t id;
    lad_vec(double) values;
    struct run *parent;
} run;
LAD_STRUCT(run, LAD_TEXT(name), id, values, LAD_REF(parent));

TEST(json_to_python_and_back) {
    const run sent = {"Malm\xC3\xB6", UINT64_MAX, {(double[]){0.1, INFINITY}, 2, 2}, NULL};
    run reply = {0};
    lad_send(MPI_COMM_WORLD, lad_object(&sent, .format = LAD_JSON), 1, .plain = true);
    lad_recv(MPI_COMM_WORLD, lad_object(&reply), 1);
    if (!reply.name || !reply.parent || reply.values.len != 2 || reply.parent->values.len != 2) abort();
    CHECK(strcmp(reply.name, "Malm\xC3\xB6 \xF0\x9F\x9A\xA2") == 0 && reply.id == UINT64_MAX - 1);
    CHECK(reply.values.data[0] == 0.30000000000000004 && reply.values.data[1] == 1e22);
    CHECK(reply.parent->id == sent.id && !reply.parent->parent);
    CHECK(reply.parent->values.data[0] == 0.1 && isinf(reply.parent->values.data[1]));
    CHECK_OK(lad_drop(&reply));
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    MPI_Init(&argc, &argv);
    tests_run();
    MPI_Finalize();
    return tests_status();
}
