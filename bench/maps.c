/* Ghost updates, reverse sums and set-up of index maps, against PetscSF and an exchange by hand.
 * Usage: bench-maps [PARTS]   PARTS is like "urcs": update, reverse, creation, scaling. It runs on two ranks. */
#include "duel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

enum { SPARSITY = 5 }; ///< a rank owns so many rows for each ghost

static lad_index_map map;
static int rank, owned, ghosts, components;
static int *wanted, *served; ///< the other rank's rows that are ghosts here, by id; and the reverse, by index
static double *x, *packed;

static void choose_ghosts(int n) {
    ghosts = n, owned = SPARSITY * n;
    wanted = filled((size_t)n * sizeof *wanted, (unsigned)rank);
    served = filled((size_t)n * sizeof *served, (unsigned)!rank);
    for (int i = 0; i < n; i++) {
        wanted[i] = !rank * owned + SPARSITY * i + (int)((unsigned)wanted[i] >> 13) % SPARSITY;
        served[i] = SPARSITY * i + (int)((unsigned)served[i] >> 13) % SPARSITY;
    }
}

static lad_buf array(void) { return components == 1 ? lad_on(&map, x) : lad_on(&map, (double(*)[3])x); }
static void update(void *unused, lad_plan *plan) { (void)unused, lad_halo(WORLD, array(), .plan = plan); }
static void add_back(void *unused, lad_plan *plan) {
    (void)unused, lad_halo_reduce(WORLD, array(), LAD_SUM, .plan = plan);
}

/// `k` is a constant wherever this is inlined.
__attribute__((always_inline)) static inline void exchange(ptrdiff_t k, bool reverse) {
    double *restrict rows = x, *restrict buffer = packed, *ghost_rows = x + owned * k;
    const int *restrict at = served, n = ghosts;
    MPI_Request requests[2];
    MPI_Irecv(reverse ? buffer : ghost_rows, n * (int)k, MPI_DOUBLE, !rank, 0, WORLD, &requests[0]);
    for (int i = 0; i < n && !reverse; i++)
        for (ptrdiff_t c = 0; c < k; c++) buffer[i * k + c] = rows[at[i] * k + c];
    MPI_Isend(reverse ? ghost_rows : buffer, n * (int)k, MPI_DOUBLE, !rank, 0, WORLD, &requests[1]);
    MPI_Waitall(2, requests, (MPI_Status[2]){{0}});
    for (int i = 0; i < n && reverse; i++)
        for (ptrdiff_t c = 0; c < k; c++) rows[at[i] * k + c] += buffer[i * k + c];
}

static void update_by_hand(void *unused) { (void)unused, components == 1 ? exchange(1, false) : exchange(3, false); }
static void add_back_by_hand(void *unused) { (void)unused, components == 1 ? exchange(1, true) : exchange(3, true); }

static void reset(void *unused) {
    (void)unused;
    for (int i = 0; i < (owned + ghosts) * components; i++)
        x[i] = i < owned * components ? rank * owned * components + i : -1;
}

static bool is_updated(void *unused) {
    bool right = !unused;
    for (int i = 0; i < ghosts * components; i++)
        right &= (int64_t)x[owned * components + i] == wanted[i / components] * components + i % components;
    return right;
}

static bool is_added_back(void *unused) {
    bool right = !unused;
    for (int i = 0; i < owned * components; i++)
        right &= x[i] == rank * owned * components + i - (served[i / components / SPARSITY] == i / components);
    return right;
}

static void race_exchanges(bool reverse) {
    print_heading(reverse ? "reverse sum" : "ghost update", "PetscSF", "by hand");
    for (int n = 20; n <= 200000; n *= 10) {
        for (components = 1; components <= 3; components += 2) {
            choose_ghosts(n);
            lad_index_map_create(WORLD, owned, lad_span(wanted, n), &map);
            x = filled((size_t)((owned + n) * components) * sizeof *x, 0);
            packed = filled((size_t)(n * components) * sizeof *x, 0);
            duel d = {NULL, reverse ? add_back : update, reset, reverse ? is_added_back : is_updated,
                      .rivals[1] = {reverse ? add_back_by_hand : update_by_hand, NULL, NULL}};
#ifdef WITH_PEERS
            d.rivals[0] = petsc_forest(owned, n, wanted, components, x, reverse);
#endif
            fight(&d, "%d ghosts x %d", n, components);
            lad_index_map_free(&map);
            free(x), free(packed), free(wanted), free(served);
        }
    }
    print_means();
}

#ifdef WITH_PEERS
static void create(void *unused) {
    (void)unused;
    lad_index_map_create(WORLD, owned, lad_span(wanted, ghosts), &map);
    lad_index_map_free(&map);
}

static void create_by_petsc(void *unused) {
    (void)unused;
    const peer forest = petsc_forest(owned, ghosts, wanted, 1, NULL, false);
    forest.free(forest.state);
}

static void race_creation(void) {
    if (rank == 0) printf("\n%-34s%12s%12s%12s\n", "set-up and freeing", "PetscSF", "Lading, us", "lead");
    for (int n = 20; n <= 200000; n *= 10) {
        double seconds[2];
        choose_ghosts(n);
        race(WORLD, 11, 2, (contender *const[]){create_by_petsc, create}, NULL, seconds);
        if (rank == 0)
            printf("%-34d%12.2f%12.2f%12.2f\n", n, 1e6 * seconds[0], 1e6 * seconds[1], seconds[0] / seconds[1]);
        free(wanted), free(served);
    }
}
#endif

static int64_t hashed(int64_t row) { return (int64_t)((uint64_t)row * UINT64_C(0x9E3779B97F4A7C15) & INT64_MAX); }

/// A rank owns n ids, and uses as many, of which half are the other rank's.
static double time_set_up(int64_t n, bool adopt) {
    int64_t *ids = filled(2 * (size_t)n * sizeof *ids, 0), *used = ids + n;
    for (int64_t i = 0; i < n; i++) {
        const int64_t row = (hashed(i) >> 20) % (2 * n);
        ids[i] = hashed(rank * n + i);
        used[i] = adopt ? hashed(row) : row;
    }
    MPI_Barrier(WORLD);
    const double start = MPI_Wtime();
    if (adopt)
        lad_index_map_adopt(WORLD, lad_span(ids, n), lad_span(used, n), &map);
    else
        lad_index_map_create(WORLD, n, lad_span(used, n), &map);
    lad_localize(&map, lad_span(used, n));
    const double seconds = MPI_Wtime() - start;
    lad_index_map_free(&map);
    free(ids);
    return seconds;
}

static void show_scaling(void) {
    if (rank == 0) printf("\n%-34s%12s%12s\n", "set-up and lad_localize, ns an id", "create", "adopt");
    for (int64_t n = 100000; n <= 10000000; n *= 10) {
        const double created = time_set_up(n, false), adopted = time_set_up(n, true);
        if (rank == 0) printf("%-34ld%12.0f%12.0f\n", (long)n, 1e9 * created / (double)n, 1e9 * adopted / (double)n);
    }
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    require(lad_size(WORLD) == 2, "run it on 2 ranks");
    rank = lad_rank(WORLD);
#ifdef WITH_PEERS
    start_petsc();
#endif
    if (argc < 2 || strchr(argv[1], 'u')) race_exchanges(false);
    if (argc < 2 || strchr(argv[1], 'r')) race_exchanges(true);
    if (argc < 2 || strchr(argv[1], 's')) show_scaling();
#ifdef WITH_PEERS
    if (argc < 2 || strchr(argv[1], 'c')) race_creation();
    end_petsc();
#endif
    return lad_finalize();
}
