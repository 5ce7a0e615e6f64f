/* Each axis adds to the cost by itself, so the best division of the later axes is found once for each divisor. */
#include "dist/division.h"

#include "view/on.h"

#include <stdlib.h>

typedef struct {
    int busy;       ///< ranks that get a cell; 0 if there is no such division
    double surface; ///< cells on the cuts
    int ranks;      ///< of the first of the axes
} division;

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static size_t list_divisors(int n, int *divisors) {
    size_t found = 0;
    for (int d = 1; d <= n / d; d++) {
        if (n % d) continue;
        divisors[found++] = d;
        if (d != n / d) divisors[found++] = n / d;
    }
    qsort(divisors, found, sizeof *divisors, ascending);
    return found;
}

static size_t place_of(int divisor, const int *divisors, size_t n) {
    return (size_t)((const int *)bsearch(&divisor, divisors, n, sizeof divisor, ascending) - divisors);
}

static division extend(const lad_partition *p, int axis, int ranks, division later) {
    double cut = 1;
    for (int k = 0; k < p->ndim; k++) cut *= k == axis ? 1 : (double)p->shape[k];
    const int busy = p->shape[axis] && p->shape[axis] < ranks ? (int)p->shape[axis] : ranks;
    return (division){later.busy * busy, later.surface + (ranks - 1) * cut, ranks};
}

static lad_err refuse(const lad_partition *p) {
    size_t given[LAD_MAX_AXES];
    bool open = false;
    for (int k = 0; k < p->ndim; k++) given[k] = (size_t)p->ranks[k], open |= !p->ranks[k];
    return LAD_FAIL(LAD_ERR_ARG, ".ranks is %s, which %s to the %d rank%s of the communicator",
                    lad_shape_phrase((size_t)p->ndim, given).text,
                    open ? "no choice for the zeros multiplies" : "does not multiply", p->size,
                    p->size == 1 ? "" : "s");
}

lad_err lad_choose_ranks(lad_partition *p, lad_arena *arena) {
    enum { MOST_DIVISORS = 1600 }; // of any int
    int divisors[MOST_DIVISORS];
    const size_t n = list_divisors(p->size, divisors);
    // best[axis * n + i] divides divisors[i] ranks among the axes from that one on.
    division *best = lad_arena_zeroed(arena, ((size_t)p->ndim + 1) * n, sizeof *best);
    LAD_GOT(best);
    best[(size_t)p->ndim * n].busy = 1;
    for (int axis = p->ndim; axis-- > 0;) {
        division *row = best + (size_t)axis * n;
        for (size_t i = 0; i < n; i++) {
            for (const int *ranks = divisors; ranks <= divisors + i; ranks++) {
                if (divisors[i] % *ranks || (p->ranks[axis] && p->ranks[axis] != *ranks)) continue;
                const division d = extend(p, axis, *ranks, row[n + place_of(divisors[i] / *ranks, divisors, n)]);
                if (d.busy > row[i].busy || (d.busy == row[i].busy && d.surface <= row[i].surface)) row[i] = d;
            }
        }
    }
    if (!best[n - 1].busy) return refuse(p);
    for (int axis = 0, left = p->size; axis < p->ndim; left /= p->ranks[axis++])
        p->ranks[axis] = best[(size_t)axis * n + place_of(left, divisors, n)].ranks;
    return LAD_OK;
}
