/* A sample sort from collectives, to show them at work; lad_sort does more, and is faster. Afterwards every rank's keys
 * are in order, and none is above a key of the next rank. */
#include "example.h"

enum { SAMPLES = 64 }; // from each rank

static int ascending(const void *a, const void *b) {
    const uint64_t *x = a, *y = b;
    return (*x > *y) - (*x < *y);
}

static void sort(lad_vec(uint64_t) *keys) {
    if (keys->len) qsort(keys->data, keys->len, sizeof *keys->data, ascending);
}

/// The rank whose share of the sorted samples `key` falls in.
static int owner(uint64_t key, const lad_vec(uint64_t) *samples, int ranks) {
    size_t below = 0;
    for (size_t end = samples->len; below < end;) {
        const size_t middle = below + (end - below) / 2;
        if (samples->data[middle] < key)
            below = middle + 1;
        else
            end = middle;
    }
    return (int)(below * (size_t)ranks / (samples->len + 1));
}

static void sample_sort(MPI_Comm comm, lad_vec(uint64_t) *keys) {
    const int ranks = lad_size(comm);
    lad_vec(uint64_t) samples = {0};
    lad_vec(int) owners = {0};
    lad_allgatherv(comm, lad_slice(keys, lad_step(0, keys->len, keys->len / SAMPLES + 1)), &samples);
    sort(&samples);
    for (size_t i = 0; i < keys->len; i++) lad_push(&owners, owner(keys->data[i], &samples, ranks));
    lad_shuffle(comm, keys, &owners, keys);
    sort(keys);
    lad_vec_free(&samples);
    lad_vec_free(&owners);
}

/// Collective. Changes if a key is lost, doubled or altered, but not if it moves.
static uint64_t checksum(MPI_Comm comm, const lad_vec(uint64_t) *keys) {
    uint64_t sum = 0;
    for (size_t i = 0; i < keys->len; i++) sum += scramble(keys->data[i]);
    return lad_sum(comm, sum);
}

/// Collective.
static bool is_sorted(MPI_Comm comm, const lad_vec(uint64_t) *keys) {
    uint64_t highest = keys->len ? keys->data[keys->len - 1] : 0;
    lad_exscan(comm, &highest, &highest, LAD_MAX); // of the ranks before this one; 0 on the first
    bool sorted = true;
    for (size_t i = 0; i < keys->len; highest = keys->data[i++]) sorted &= highest <= keys->data[i];
    return lad_all(comm, sorted);
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    const uint64_t rank = (uint64_t)lad_rank(comm);

    lad_vec(uint64_t) keys = {0}; // an uneven start: every third rank has none
    for (uint64_t i = 0; i < (rank + 1) % 3 * 50000; i++) lad_push(&keys, scramble(rank << 32 | i));
    const uint64_t before = checksum(comm, &keys);

    sample_sort(comm, &keys);

    const bool ok = is_sorted(comm, &keys) && checksum(comm, &keys) == before;
    const size_t total = lad_sum(comm, keys.len), most = lad_max(comm, keys.len);
    if (rank == 0) printf("%zu keys, at most %zu on a rank: %s\n", total, most, ok ? "sorted" : "WRONG");
    lad_vec_free(&keys);
    return finish(ok);
}
