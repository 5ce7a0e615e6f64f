/* Code that is legal, but probably a slip. LADING_CHECK warns of it once, and otherwise nothing is printed. */
#include "catalogue.h"

#include <fnmatch.h>
#include <unistd.h>

static void run_with_stderr_in(FILE *file, void (*body)(void)) {
    const int saved = dup(STDERR_FILENO), failures = check_failures;
    dup2(fileno(file), STDERR_FILENO);
    for (int i = 0; i < 2; i++) body();
    dup2(saved, STDERR_FILENO);
    close(saved);
    CHECK(check_failures == failures);
}

/// `warning` is a pattern as in the catalogue; or NULL for silence.
static void try_slip(void (*body)(void), const char *warning) {
    char printed[1024] = "", pattern[512] = "";
    FILE *file = tmpfile();
    if (!CHECK(file != NULL)) return;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    run_with_stderr_in(file, body);
    MPI_Comm_free(&comm);
    CHECK(fseek(file, 0, SEEK_SET) == 0);
    const size_t length = fread(printed, 1, sizeof printed - 1, file);
    fclose(file);
    if (length && strchr(printed, '\n') == printed + length - 1) printed[length - 1] = '\0';
    if (warning && test_is_checked()) expand_pattern(warning, pattern, sizeof pattern);
    check_that(!strchr(printed, '\n') && fnmatch(pattern, printed, 0) == 0, __FILE__, __LINE__, pattern, printed);
}

#define SLIP(name, warning)                 \
    static void name(void);                 \
    TEST(name) { try_slip(name, warning); } \
    static void name(void)
#define NO_SLIP(name) SLIP(name, NULL)

typedef struct {
    int id, species;
    double x;
} atom;
LAD_STRUCT(atom, id, x);

#if __GNUC__ >= 12 && !defined(__clang__)
SLIP(field_in_padding, "slips.c:*: LAD_STRUCT: warning: atom has a field at byte 4 that is missing*") {
    CHECK_OK(lad_bcast(comm, &(atom){0}));
}
#endif

typedef struct {
    char kind;
    long double x;
    short skipped;
    int n;
    char text[];
} gappy;
LAD_STRUCT(gappy, kind, x, LAD_SKIP(skipped), n);

NO_SLIP(real_padding) { CHECK_OK(lad_bcast(comm, &(gappy){0})); }

SLIP(typed_as_another, "@A: warning: 'lad_typed(ints, 2, lad_type_of(float))' reads as float memory that holds int") {
    CHECK_OK(A(lad_bcast(comm, lad_typed(ints, 2, lad_type_of(float)))));
}

SLIP(raw_as_another, "@A: warning: 'b' reads as int memory that holds float") {
    const lad_buf b = lad_slice(lad_raw(floats + 1, 4, lad_type_of(int)), lad_range(0, 2));
    CHECK_OK(A(lad_bcast(comm, b)));
}

SLIP(raw_over_structs, "@A: warning: * reads as double memory that holds int") {
    id_first items[2] = {{0, 0}};
    CHECK_OK(A(lad_bcast(comm, lad_raw(items, 1, lad_type_of(double)))));
}

NO_SLIP(types_that_suit_their_memory) {
    _Alignas(8) char storage[16] = "";
    id_first item = {0, 0};
    int64_t wide = 0;
    const lad_buf all[] = {
        lad_typed(floats, 2, lad_type_of(float _Complex)), lad_typed(ints, 8, lad_type_of(lad_byte)),
        lad_typed(storage, 2, lad_type_of(double)),        lad_raw(&item.id, 1, lad_type_of(item)),
        lad_raw(&wide, 1, lad_type_of(long long)),         lad_raw((void *)ints, 1, lad_type_of(float))};
    CHECK(lad_packed_size(lad_join(all, 6)) == 60);
}

SLIP(counts_in_rows,
     "@A: warning: the counts of * add up to its 5 rows, but they count elements, of which a row has 3") {
    const float grid[5][3] = {{0}};
    CHECK_OK(A(lad_alltoallv(comm, lad_parts(grid, (int[]){5}), lad_span(floats, 5))));
}

SLIP(counts_in_members,
     "@A: warning: the counts of * add up to its 1 members, but they count elements, of which it has 3") {
    const float row[3] = {0};
    const lad_buf member = lad_buf_of(row);
    CHECK_OK(A(lad_alltoallv(comm, lad_parts(lad_join(&member, 1), (int[]){1}), lad_span(floats, 1))));
}

NO_SLIP(counts_in_elements) {
    const float grid[5][3] = {{0}};
    CHECK_OK(lad_alltoallv(comm, lad_parts(grid, (int[]){15}), lad_span(floats, 15)));
}

static void plan_with_ghosts(int *u) {
    static const int border[2] = {0, 3};
    CHECK_OK(B(lad_sendrecv(comm, lad_pick(lad_span(u, 4), border), 0, lad_span(u + 4, 2), 0, .plan = &plan)));
    CHECK_OK(lad_commit(comm, &plan));
}

SLIP(half_a_rebind, "@A: lad_rebind on rank 0: warning: 'lad_span(u + 4, 2)' at @B is left behind in the old array*") {
    plan_with_ghosts(ints);
    CHECK_OK(A(lad_rebind(&plan, ints, more_ints)));
    CHECK_OK(lad_execute(&plan) || lad_plan_free(&plan));
}

NO_SLIP(whole_rebind) {
    plan_with_ghosts(ints);
    CHECK_OK(lad_rebind(&plan, ints, more_ints) || lad_rebind(&plan, ints + 4, more_ints + 4));
    CHECK_OK(lad_execute(&plan) || lad_plan_free(&plan));
}

NO_SLIP(rebind_of_a_neighboring_array) {
    struct {
        int in[4], out[4];
    } both = {{0}, {0}};
    CHECK_OK(lad_sendrecv(comm, both.in, 0, both.out, 0, .plan = &plan) || lad_commit(comm, &plan));
    CHECK_OK(lad_rebind(&plan, both.in, ints) || lad_execute(&plan) || lad_plan_free(&plan));
}

SLIP(forwarding_in_a_plan, "@A: lad_send on rank 0: warning: 'ints' overlaps 'ints', which the plan receives at @B*") {
    CHECK_OK(B(lad_recv(comm, ints, 0, .plan = &plan)));
    CHECK_OK(A(lad_send(comm, ints, 0, .plan = &plan)));
    CHECK_OK(lad_plan_free(&plan));
}

SLIP(failed_constructor, "@A: warning: this call has failed, and only returns its error: a count of -1 is negative") {
    const lad_type *type = NULL;
    CHECK(A(lad_type_contiguous(-1, lad_type_of(int), &type)) == LAD_ERR_ARG);
}

SLIP(failed_copy, "@A: lad_copy: warning: this call has failed, and only returns its error: 'ints' holds int*") {
    CHECK(A(lad_copy(ints, floats)) == LAD_ERR_TYPE);
}

SLIP(wait_without_start, "@A: lad_wait: warning: the plan was never started*") {
    plan_with_ghosts(ints);
    CHECK_OK(A(lad_wait(&plan)));
    CHECK_OK(lad_plan_free(&plan));
}

NO_SLIP(second_wait) {
    plan_with_ghosts(ints);
    CHECK_OK(lad_execute(&plan) || lad_wait(&plan) || lad_plan_free(&plan));
}

SLIP(test_without_answer, "@A: lad_test: warning: with NULL for 'done'*") { CHECK_OK(A(lad_test(&pending, NULL))); }

static MPI_Comm ring_of_one(void) {
    MPI_Comm ring;
    MPI_Cart_create(comm, 1, (int[]){1}, (int[]){1}, 0, &ring);
    return ring;
}

SLIP(width_of_zero, "@A: lad_halo: warning: .width = 0 means 1*") {
    MPI_Comm ring = ring_of_one();
    int u[4] = {1, 2, 3, 4};
    CHECK_OK(A(lad_halo(ring, u, .width = 0)));
    CHECK_VALUES(int, u, 3, 2, 3, 2);
    MPI_Comm_free(&ring);
}

SLIP(grid_without_ghosts, "@A: lad_halo: warning: the grid has no ghosts, so nothing moves*") {
    lad_grid g;
    int u[2] = {1, 2};
    CHECK_OK(lad_grid_create(MPI_COMM_SELF, lad_shape(2), &g, .periodic = {true}));
    CHECK_OK(A(lad_halo(MPI_COMM_SELF, lad_on(&g, u))));
    CHECK_VALUES(int, u, 1, 2);
    CHECK_OK(lad_grid_free(&g));
}

#define NO_GHOSTS .widths = {0}

NO_SLIP(widths_of_zero_move_nothing) {
    MPI_Comm ring = ring_of_one();
    int u[4] = {1, 2, 3, 4};
    CHECK_OK(lad_halo(ring, u, .corners = true, .widths = {0, 0}) || lad_halo(ring, u, NO_GHOSTS));
    CHECK_OK(lad_halo(ring, u, .widths[0] = 0, .plan = &plan) || lad_commit(ring, &plan));
    CHECK_OK(lad_execute(&plan) || lad_plan_free(&plan));
    CHECK_VALUES(int, u, 1, 2, 3, 4);
    CHECK_OK(lad_halo(ring, u));
    CHECK_VALUES(int, u, 3, 2, 3, 2);
    MPI_Comm_free(&ring);
}
