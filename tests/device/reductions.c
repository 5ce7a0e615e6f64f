/* Reductions. Only MPI's own operations, in some blocking calls, are left to a GPU-aware library. */
#include "trial.h"

/// Composes the maps x -> a x + b, held in the two halves of a word; so the order of the ranks matters.
static void compose(unsigned *left, const unsigned *right) {
    const unsigned a = *right >> 16;
    *left = (a * (*left >> 16)) << 16 | ((a * (*left & 0xFFFF) + *right) & 0xFFFF);
}
LAD_OP(composition, unsigned, compose);

TRIAL(reduce, PLAIN) { CHECK_OK(lad_reduce(comm, in(n), out(n), LAD_SUM, .root = last)); }
TRIAL(allreduce, PLAIN) { CHECK_OK(lad_allreduce(comm, in(n), out(n), LAD_BXOR)); }
TRIAL(allreduce_in_place, PLAIN) { CHECK_OK(lad_allreduce(comm, LAD_IN_PLACE, out(n), LAD_SUM)); }
TRIAL(scan, PLAIN) { CHECK_OK(lad_scan(comm, in(n), out(n), LAD_SUM)); }
TRIAL(exscan, HOST_ONLY | SIZES) { CHECK_OK(lad_exscan(comm, in(n), out(n), LAD_BAND)); }
TRIAL(reduce_scatter, HOST_ONLY) { CHECK_OK(lad_reduce_scatter(comm, in(all), out(n), LAD_SUM)); }
TRIAL(own_operation, HOST_ONLY) { CHECK_OK(lad_allreduce(comm, in(n), out(n), composition)); }
TRIAL(own_exscan, HOST_ONLY | SIZES) { CHECK_OK(lad_exscan(comm, in(n), out(n), composition)); }

typedef struct {
    unsigned char flags;
    unsigned count;
} tally;
LAD_STRUCT(tally, flags, count);

TRIAL(reduce_structs, HOST_ONLY) {
    const lad_buf tallies = marked(&target, running, lad_span((tally *)(void *)words_of(&target), n));
    CHECK_OK(lad_allreduce(comm, tallies, tallies, LAD_BXOR));
}

TRIAL(reduce_in_the_background, HOST_ONLY) {
    lad_group group = {0};
    CHECK_OK(lad_allreduce(comm, in(n), out(n), LAD_SUM, .async = &group));
    CHECK_OK(lad_scan(comm, in(n), words_in(&target, n, n), LAD_SUM, .async = &group));
    CHECK_OK(lad_wait(&group));
}
