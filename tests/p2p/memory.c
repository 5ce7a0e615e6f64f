/* Fails each of Lading's allocations in turn, on one rank. The linker sends its calls to the functions below;
 * MPI, a shared library, keeps the real ones. */
#include "ring.h"

static long live;      ///< blocks not yet freed
static long countdown; ///< the allocation that takes this to zero fails

void *real_malloc(size_t bytes) __asm__("__real_malloc");
void *real_calloc(size_t n, size_t bytes) __asm__("__real_calloc");
void *real_realloc(void *old, size_t bytes) __asm__("__real_realloc");
void *real_aligned_alloc(size_t alignment, size_t bytes) __asm__("__real_aligned_alloc");
void real_free(void *block) __asm__("__real_free");
void *failing_malloc(size_t bytes) __asm__("__wrap_malloc");
void *failing_calloc(size_t n, size_t bytes) __asm__("__wrap_calloc");
void *failing_realloc(void *old, size_t bytes) __asm__("__wrap_realloc");
void *failing_aligned_alloc(size_t alignment, size_t bytes) __asm__("__wrap_aligned_alloc");
void counting_free(void *block) __asm__("__wrap_free");

static bool grant(bool is_new) {
    if (--countdown == 0) return false;
    live += is_new;
    return true;
}

void *failing_malloc(size_t bytes) { return grant(true) ? real_malloc(bytes) : NULL; }
void *failing_calloc(size_t n, size_t bytes) { return grant(true) ? real_calloc(n, bytes) : NULL; }
void *failing_realloc(void *old, size_t bytes) { return grant(!old) ? real_realloc(old, bytes) : NULL; }
void *failing_aligned_alloc(size_t alignment, size_t bytes) {
    return grant(true) ? real_aligned_alloc(alignment, bytes) : NULL;
}
void counting_free(void *block) {
    live -= block != NULL;
    real_free(block);
}

/* Every scenario brings the numbers 0 to N - 1 into `out`, mostly from the first column of `grid`. */

enum { N = 1000, KEPT = 3, OLD = 700 };
static int grid[N][2], zeros[N];
static lad_vec(int) out;

typedef struct {
    int number;
    double weight;
} item;
LAD_STRUCT(item, number, weight);
static item items[N];

static lad_buf column(void) { return lad_slice(grid, LAD_ALL, 0); }

static lad_err pack_and_unpack(bool portable) {
    lad_vec(char) bytes = {0};
    lad_err err = lad_pack(column(), &bytes, .portable = portable);
    if (!err) err = lad_unpack(&bytes, &out, .portable = portable);
    lad_vec_free(&bytes);
    return err;
}

static lad_err packing(void) { return pack_and_unpack(false); }
static lad_err portable_packing(void) { return pack_and_unpack(true); }
static lad_err copying_a_field(void) { return lad_copy(lad_fields(items, number), &out); }

static lad_err copying_a_join(void) {
    lad_buf tenths[10];
    for (int i = 0; i < 10; i++) tenths[i] = lad_slice(column(), lad_range(i * N / 10, (i + 1) * N / 10));
    return lad_copy(lad_join(tenths, 10), &out);
}

static lad_err building_types(void) {
    static const lad_key key = {NULL};
    const lad_type *t[6] = {NULL};
    MPI_Datatype datatype;
    lad_err err = lad_type_vector(N / 4, 1, 2, lad_type_of(int), &t[0]);
    if (!err) err = lad_type_resized(t[0], 0, sizeof grid / 4, &t[1]);
    if (!err) err = lad_type_indexed(2, (const size_t[]){1, 1}, (const ptrdiff_t[]){0, 1}, t[1], &t[2]);
    if (!err) err = lad_type_struct(2, (const size_t[]){2, 1}, (const ptrdiff_t[]){0, sizeof grid / 2}, t + 1, &t[3]);
    if (!err) err = lad_type_dup(t[3], &t[4]);
    if (!err) err = lad_type_set_name(t[4], "column");
    if (!err) err = lad_type_set_attr(t[4], &key, grid);
    if (!err) err = lad_type_to_mpi(t[4], &datatype);
    if (!err) err = lad_type_from_mpi(datatype, &t[5]);
    if (!err) err = lad_copy(lad_typed(grid, 1, t[5]), &out);
    for (int i = 0; i < 6; i++) lad_type_free(&t[i]);
    return err;
}

static lad_err exchanging(void) { return lad_sendrecv(comm, column(), 0, &out, 0); }

static lad_err exchanging_structs(void) {
    lad_vec(item) got = {0};
    lad_err err = lad_sendrecv(comm, items, 0, &got, 0);
    if (!err) err = lad_copy(lad_fields(&got, number), &out);
    lad_vec_free(&got);
    return err;
}

/// Enough operations for the group to grow. A failure must leave those before it able to complete.
static lad_err in_a_group(void) {
    static int got[N][3];
    lad_group group = {0};
    lad_err err = LAD_OK;
    memset(got, 0, sizeof got);
    for (int i = 0; i < N && !err; i += N / 10) {
        const lad_axis rows = lad_range(i, i + N / 10);
        err = lad_sendrecv(comm, lad_slice(grid, rows, 0), 0, lad_slice(got, rows, 1), 0, .async = &group);
    }
    const lad_err late = lad_wait(&group);
    CHECK(group.state == NULL);
    return err ? err : late ? late : lad_copy(lad_slice(got, LAD_ALL, 1), &out);
}

static lad_err gathering(void) { return lad_gather(comm, column(), &out); }
static lad_err scattering(void) { return lad_scatterv(comm, column(), &out); }
static lad_err all_to_all(void) { return lad_alltoallv(comm, lad_parts(column(), (const int[]){N}), &out); }
static lad_err reducing(void) { return lad_allreduce(comm, column(), &out, LAD_SUM); }
static lad_err shuffling(void) { return lad_shuffle(comm, column(), zeros, &out); }
static lad_err sparse_shuffling(void) { return lad_shuffle(comm, column(), zeros, &out, .sparse = true); }

static lad_err gathering_with_counts(void) {
    lad_vec(size_t) counts = {0}, displs = {0};
    const lad_err err = lad_allgatherv(comm, column(), &out, .recv_counts = &counts, .recv_displs = &displs);
    lad_vec_free(&counts);
    lad_vec_free(&displs);
    return err;
}

static lad_err reducing_structs_in_background(void) {
    static item sums[N];
    lad_err err = lad_scan(comm, items, sums, LAD_SUM, .async = &sends);
    if (!err) err = lad_wait(&sends);
    return err ? err : lad_copy(lad_fields(sums, number), &out);
}

/// Runs a scenario in which the n-th allocation fails, and returns whether it made that many.
static bool attempt(lad_err (*scenario)(void), long n) {
    CHECK_OK(lad_resize(&out, KEPT));
    fill(out.data, KEPT, OLD);
    countdown = n;
    const lad_err err = scenario();
    const bool failed = countdown <= 0;
    countdown = 0;
    CHECK_FAILS(err, failed ? LAD_ERR_NO_MEMORY : LAD_OK, failed ? "cannot allocate" : "");
    CHECK(out.len == (err ? KEPT : N) && counts_up(out.data, out.len, err ? OLD : 0));
    lad_vec_free(&out);
    return failed;
}

/// An attempt may leave memory in a cache, which renumbers the allocations, so the sweep starts again.
/// A cache fills once, but a leak comes back every time.
static void sweep(const char *name, lad_err (*scenario)(void)) {
    long n = 1;
    for (int restarts = 0; CHECK(restarts < 20);) {
        (void)snprintf(check_context, sizeof check_context, "%s, allocation %ld", name, n);
        const long before = live;
        const bool failed = attempt(scenario, n);
        if (live == before && !failed) break;
        restarts += live != before;
        n = live == before ? n + 1 : 1;
    }
    CHECK(n > 1);
}
#define SWEEP(scenario) sweep(#scenario, scenario)

int main(int argc, char **argv) {
    job_begin(&argc, &argv, MPI_THREAD_SINGLE);
    for (int i = 0; i < N; i++) grid[i][0] = items[i].number = i;
    SWEEP(packing);
    SWEEP(portable_packing);
    SWEEP(copying_a_field);
    SWEEP(copying_a_join);
    SWEEP(building_types);
    SWEEP(exchanging);
    SWEEP(exchanging_structs);
    SWEEP(in_a_group);
    SWEEP(gathering);
    SWEEP(gathering_with_counts);
    SWEEP(scattering);
    SWEEP(all_to_all);
    SWEEP(reducing);
    SWEEP(reducing_structs_in_background);
    SWEEP(shuffling);
    SWEEP(sparse_shuffling);
    return job_end();
}
