/* A task farm. Rank 0 hands ranges of numbers to whichever worker is free, and collects the primes in them. */
#include "example.h"

enum { LIMIT = 100000, TASK_SIZE = 4000 };
enum { TAG_TASK, TAG_STOP, TAG_RESULT };

typedef struct {
    int begin, end;
} task;
LAD_STRUCT(task, begin, end);

static task task_from(int begin) { return (task){begin, begin + TASK_SIZE < LIMIT ? begin + TASK_SIZE : LIMIT}; }

static void find_primes(task t, lad_vec(int) *primes) {
    for (int n = t.begin; n < t.end; n++) {
        int divisor = 2;
        while (divisor * divisor <= n && n % divisor) divisor++;
        if (divisor * divisor > n) lad_push(primes, n);
    }
}

/// Each result, and the empty one that comes first, also asks for the next task.
static void work(MPI_Comm comm) {
    lad_vec(int) primes = {0};
    for (;;) {
        task t = {0};
        lad_status status;
        lad_send(comm, &primes, 0, .tag = TAG_RESULT);
        lad_recv(comm, &t, 0, .tag = MPI_ANY_TAG, .partial = true, .status = &status);
        if (status.tag == TAG_STOP) break;
        primes.len = 0;
        find_primes(t, &primes);
    }
    lad_vec_free(&primes);
}

static void manage(MPI_Comm comm, lad_vec(int) *primes) {
    int next = 2;
    for (int workers = lad_size(comm) - 1; workers > 0;) {
        lad_status status;
        lad_recv(comm, primes, MPI_ANY_SOURCE, .tag = TAG_RESULT, .resize = LAD_APPEND, .status = &status);
        if (next < LIMIT) {
            lad_send(comm, lad_value(task_from(next)), status.source, .tag = TAG_TASK);
            next += TASK_SIZE;
        } else {
            lad_send(comm, LAD_NONE, status.source, .tag = TAG_STOP);
            workers--;
        }
    }
    find_primes((task){next, LIMIT}, primes); // everything if there are no workers, and otherwise nothing
}

/// Whether these are the primes below LIMIT, going by their known number and sum.
static bool report(const lad_vec(int) *primes) {
    int64_t sum = 0;
    for (size_t i = 0; i < primes->len; i++) sum += primes->data[i];
    const bool ok = primes->len == 9592 && sum == 454396537;
    printf("%zu primes below %d: %s\n", primes->len, LIMIT, ok ? "right" : "WRONG");
    return ok;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    lad_vec(int) primes = {0};
    bool ok = true;
    if (lad_rank(comm) == 0) {
        manage(comm, &primes);
        ok = report(&primes);
    } else {
        work(comm);
    }
    lad_vec_free(&primes);
    return finish(ok);
}
