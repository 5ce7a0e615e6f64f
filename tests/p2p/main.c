/* Runs the topics named on the command line. */
#include "ring.h"

static const struct {
    const char *name;
    int (*run)(MPI_Comm);
} topics[] = {
    {"forms", test_forms},   {"messages", test_messages}, {"vectors", test_vectors},       {"plain", test_plain},
    {"groups", test_groups}, {"windows", test_windows},   {"accumulate", test_accumulate}, {"errors", test_errors},
};

static bool passes(const char *name) {
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
        if (strcmp(name, topics[i].name) == 0) return topics[i].run(comm) == 0;
    return false;
}

int main(int argc, char **argv) {
    job_begin(&argc, &argv, MPI_THREAD_SINGLE);
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) check_that(passes(argv[i]), __FILE__, __LINE__, argv[i], "");
    return job_end();
}
