/* Usage: abuse-threads [rounds=N]
 * Threads play each scenario at the same moment, so that they meet in every cache while it is still cold, and in
 * the reading of the settings and Lading's own start. `make test-threads` runs this under ThreadSanitizer. */
#include "scene.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct worker {
    pthread_t thread;
    void (*work)(struct worker *);
    uint64_t seed; ///< the same on all ranks
    unsigned meetings;
    scene stage;
    const lad_type *shared;
} worker;

static worker workers[THREADS];
static pthread_barrier_t barriers[2];
static long rounds;
static bool mpi_is_running;
static const scenario *playing;
static _Atomic int mistakes, destructions;

/// With a single barrier, ThreadSanitizer would order a thread that wakes late after all that the others did since.
static void meet(worker *w) { pthread_barrier_wait(&barriers[w->meetings++ % 2]); }

static void *work(void *w) {
    ((worker *)w)->work(w);
    return NULL;
}

static void in_threads(void (*each)(worker *)) {
    for (worker *w = workers; w < workers + THREADS; w++) {
        w->work = each;
        CHECK(pthread_create(&w->thread, NULL, work, w) == 0);
    }
    for (worker *w = workers; w < workers + THREADS; w++) CHECK(pthread_join(w->thread, NULL) == 0);
    CHECK(mistakes == 0);
    mistakes = 0;
}

/// In every second round all have one size, and so want the same entries of the caches.
static void play_rounds(worker *w) {
    for (long round = 0; round < rounds; round++) {
        lad_err err;
        const int n = round % 2 ? LEAST_N + (int)draw(&w->seed, MOST_N - LEAST_N) : MOST_N - (int)(round % 100);
        meet(w);
        const char *complaint = play(playing, &w->stage, n, &err);
        if (CHECK_OK(err)) check_that(!complaint, __FILE__, __LINE__, complaint, "");
    }
}

/// The cases run twice: before MPI has started, and after.
void try_scenario(const scenario *what) {
    playing = what;
    if (what->needs_mpi == mpi_is_running) in_threads(play_rounds);
}

static void count_destruction(void *value) {
    (void)value;
    destructions++;
}

/// Each has its own copy of one run-time type. All derive things from that, and the last to let go of it frees them.
static void use_the_shared_type(worker *w) {
    static const lad_key keys[THREADS] = {{NULL}};
    item sums[3] = {{0}};
    double weights[3] = {0};
    MPI_Datatype datatype;
    const lad_buf three = lad_typed(items, 1, w->shared);
    meet(w);
    mistakes += lad_type_set_attr(w->shared, &keys[w - workers], w) != LAD_OK;
    mistakes += lad_type_to_mpi(w->shared, &datatype) != LAD_OK;
    mistakes += lad_allreduce(w->stage.comm, three, lad_typed(sums, 1, w->shared), LAD_SUM) != LAD_OK;
    mistakes += lad_copy(lad_fields(sums, weight), weights) != LAD_OK;
    mistakes += weights[2] != w->stage.size || lad_type_get_attr(w->shared, &keys[w - workers]) != w;
    mistakes += !strstr(lad_explain(three), "36 bytes");
    lad_type_free(&w->shared);
}

static void share_a_type(void) {
    static const lad_key key = {count_destruction};
    const lad_type *three = NULL;
    CHECK_OK(lad_type_contiguous(3, lad_type_of(item), &three));
    CHECK_OK(lad_type_set_attr(three, &key, NULL));
    for (int i = 0; i < THREADS; i++) CHECK_OK(lad_type_dup(three, &workers[i].shared));
    lad_type_free(&three);
    destructions = 0;
    in_threads(use_the_shared_type);
    CHECK(destructions == 1);
}

TEST(a_shared_type) {
    for (long round = 0; mpi_is_running && round < rounds; round++) share_a_type();
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    rounds = (long)test_number("rounds", 2);
    fill_inputs();
    for (int i = 0; i < 2; i++) pthread_barrier_init(&barriers[i], NULL, THREADS);
    for (int i = 0; i < THREADS; i++) workers[i].seed = (uint64_t)i;
    tests_run();

    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (!CHECK(provided == MPI_THREAD_MULTIPLE)) return 1;
    for (int i = 0; i < THREADS; i++) scene_open(&workers[i].stage, MPI_COMM_WORLD);
    mpi_is_running = true;
    tests_run();
    for (int i = 0; i < THREADS; i++) scene_close(&workers[i].stage);
    MPI_Finalize();
    for (int i = 0; i < 2; i++) pthread_barrier_destroy(&barriers[i]);
    return tests_status();
}
