/* Device buffers over MPI, on 2 or 4 ranks. Runs the topics named on the command line. */
#include "collectives.h"
#include "faults.h"
#include "messages.h"
#include "plans.h"
#include "reductions.h"

static bool is_set(const char *name, const char *value) {
    const char *setting = getenv(name);
    return setting && strcmp(setting, value) == 0;
}

static bool run_topic(const char *name) {
    static const struct {
        const char *name;
        void (*run)(void);
    } topics[] = {{"messages", test_messages},
                  {"collectives", test_collectives},
                  {"reductions", test_reductions},
                  {"plans", test_plans},
                  {"faults", test_faults}};
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
        if (strcmp(name, topics[i].name) == 0) return topics[i].run(), true;
    return false;
}

int main(int argc, char **argv) {
    job_begin(MPI_THREAD_SINGLE);
    if (size != 2 && size != MOST_RANKS) MPI_Abort(comm, EXIT_FAILURE);
    gpu_start();
    last = size - 1;
    next = (rank + 1) % size;
    prev = (rank + last) % size;
    MPI_Cart_create(comm, 2, (int[]){2, size / 2}, (int[]){1, 1}, 0, &torus);
    checking = is_set("LADING_CHECK", "1");

    const bool forced = is_set("LADING_GPU_AWARE", "1"), forbidden = is_set("LADING_GPU_AWARE", "0");
    for (spy_answer = forbidden; spy_answer <= !forced; spy_answer++) {
        aware = forced || (spy_answer && !forbidden);
        for (int i = 1; i < argc; i++) CHECK(run_topic(argv[i]));
    }
    MPI_Comm_free(&torus);
    job_end();
    const int status = tests_status();
    return !CHECK(sim.live == 0) || status; // MPI_Finalize frees the staging
}
