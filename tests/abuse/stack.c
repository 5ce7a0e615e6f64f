/* How much stack the calls take, with what MPI takes beneath them. Each runs in a thread whose stack is painted. */
#include "scene.h"

#include "support/job.h"

#include <pthread.h>
#include <stdlib.h>

enum { STACK = 1 << 20, PAINT = 0xA5, MOST_KIB = 96 };

static scene stage;

typedef struct {
    void (*run)(const void *what);
    const void *what;
    uintptr_t top;
} errand;

static void *run_errand(void *context) {
    errand *e = context;
    e->top = (uintptr_t)__builtin_frame_address(0);
    e->run(e->what);
    return NULL;
}

static void check_stack(void (*run)(const void *), const void *what) {
    unsigned char *stack = aligned_alloc(1 << 16, STACK);
    if (!CHECK(stack)) return;
    errand e = {run, what, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, STACK);
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstack(&attributes, stack, STACK) &&
          !pthread_create(&thread, &attributes, run_errand, &e) && !pthread_join(thread, NULL));
    size_t untouched = 0;
    while (untouched < STACK && stack[untouched] == PAINT) untouched++;
    const size_t kib = (e.top - (uintptr_t)(stack + untouched)) >> 10;
    check_context("%zu KiB", kib);
    CHECK(kib <= MOST_KIB);
    pthread_attr_destroy(&attributes);
    free(stack);
}

static void play_once(const void *what) {
    lad_err err;
    CHECK(!play(what, &stage, MOST_N, &err) && !err);
}

void try_scenario(const scenario *what) { check_stack(play_once, what); }

static void sum_exactly(const void *unused) {
    (void)unused;
    enum { N = 3000 };
    static double wide[N]; // the subnormals take the deepest way
    for (int i = 0; i < N; i++) wide[i] = i % 2 ? 0x1p-1074 : i % 4 ? -0x1p900 : 0x1p900;
    CHECK(lad_exact_sum(MPI_COMM_SELF, wide) == 0.5 * N * 0x1p-1074);
}

TEST(an_exact_sum) { check_stack(sum_exactly, NULL); }

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SERIALIZED);
    fill_inputs();
    scene_open(&stage, comm);
    tests_run();
    scene_close(&stage);
    job_end();
    return tests_status();
}
