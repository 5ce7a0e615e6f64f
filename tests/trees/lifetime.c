/* Usage: trees-lifetime [shapes=N]
 * How many datatypes Lading makes, and how long they and its memory last. */
#include "lifetime.h"

#include "support/handles.h"
#include "support/job.h"

#include <stdlib.h>

static MPI_Datatype datatype_of(const lad_type *type) {
    MPI_Datatype datatype = MPI_DATATYPE_NULL;
    CHECK_OK(lad_type_to_mpi(type, &datatype));
    return datatype;
}

TEST(one_datatype_for_a_struct) {
    const long committed = datatypes_committed;
    MPI_Datatype first = datatype_of(lad_type_of(atom));
    CHECK(datatypes_committed == committed + 1);

    long made = handles_made[DATATYPES];
    CHECK(datatype_of(atom_elsewhere()) == first && handles_made[DATATYPES] == made);
    for (int i = 0; i < 100; i++) {
        if (i == 4) made = handles_made[DATATYPES]; // staging of a new size may need one
        const atom in[4] = {[3] = {{1, 2, 3}, 'c', i}};
        atom out[4] = {0};
        CHECK_OK(lad_sendrecv(comm, lad_span(in, 1 + i % 4), 0, lad_raw(out, 1 + i % 4, atom_elsewhere()), 0));
        CHECK(out[3].id == (i % 4 == 3 ? i : 0));
    }
    CHECK(handles_made[DATATYPES] == made);
}

TEST(equal_layouts_share_a_datatype) {
    const long alive = handles_alive[DATATYPES];
    const lad_type *vector = NULL, *list = NULL, *floats = NULL;
    CHECK_OK(lad_type_vector(2, 2, 5, lad_type_of(int), &vector));
    CHECK_OK(lad_type_indexed(3, ((size_t[]){2, 1, 1}), ((ptrdiff_t[]){0, 5, 6}), lad_type_of(int), &list));
    CHECK_OK(lad_type_vector(2, 2, 5, lad_type_of(float), &floats));
    MPI_Datatype shared = datatype_of(vector);
    const long made = handles_made[DATATYPES];
    CHECK(datatype_of(list) == shared && handles_made[DATATYPES] == made);
    CHECK(datatype_of(floats) != shared);

    lad_type_free(&vector);
    int got[4] = {0}, position = 0;
    MPI_Pack((int[]){0, 1, 2, 3, 4, 5, 6}, 1, shared, got, sizeof got, &position, comm);
    CHECK_VALUES(int, got, 0, 1, 5, 6);
    lad_type_free(&list);
    lad_type_free(&floats);
    CHECK(handles_alive[DATATYPES] == alive);
}

TEST(a_packed_pick_makes_no_datatype) {
    const char *transfer = getenv("LADING_TRANSFER"); // NOLINT(concurrency-mt-unsafe): there is one thread
    if (transfer && strcmp(transfer, "datatype") == 0) return;
    const long made = handles_made[DATATYPES];
    const int values[] = {10, 11, 12, 13}, indices[] = {3, 0, 2};
    int got[3] = {0};
    CHECK_OK(lad_sendrecv(comm, lad_pick(values, indices), 0, got, 0));
    CHECK_VALUES(int, got, 13, 10, 12);
    CHECK(handles_made[DATATYPES] == made);
}

enum { SIDE = 1000, CELLS = 8 * SIDE };

/// Every number gives another layout: two rows of two or more cells, with its own pair of strides.
static void use_shape(const int *cells, size_t number) {
    const size_t shape[2] = {2, 2 + number / SIDE / SIDE % 4};
    const size_t row = number % SIDE, column = number / SIDE % SIDE;
    const size_t strides[2] = {row * sizeof(int), column * sizeof(int)}, n = 2 * shape[1];
    const lad_buf view = lad_strided(cells, 2, shape, strides);
    int packed[10] = {0}, sent[10] = {0}, described[10] = {0}, position = 0;
    lad_mpi_buf m;
    CHECK_OK(lad_pack(view, lad_bytes(packed, sizeof packed)));
    CHECK_OK(lad_sendrecv(comm, view, 0, lad_span(sent, n), 0));
    if (!CHECK_OK(lad_buf_to_mpi(view, &m))) return;
    MPI_Pack(m.data, m.count, m.type, described, sizeof described, &position, comm);
    lad_mpi_buf_free(&m);
    CHECK(packed[n - 1] == (int)(row + (shape[1] - 1) * column));
    CHECK(memcmp(packed, sent, sizeof sent) == 0 && memcmp(packed, described, sizeof sent) == 0);
}

TEST(memory_stays_flat) {
    const size_t shapes = test_number("shapes", SIDE);
    static int cells[CELLS];
    for (int i = 0; i < CELLS; i++) cells[i] = i;
    const long alive = handles_alive[DATATYPES];
    const size_t warm_up = shapes / 10;
    for (size_t i = 0; i < warm_up; i++) use_shape(cells, i);
    long before = peak_kib();
    const long committed = datatypes_committed;
    for (size_t i = warm_up; i < shapes; i++) use_shape(cells, i);
    printf("%zu shapes: the peak went from %ld to %ld KiB\n", shapes, before, peak_kib());
    before += kib_lost_by_mpi(datatypes_committed - committed);
    CHECK(peak_kib() - before < 2048);     // the smallest block lost for each shape would be far more
    enum { RECENT_VIEWS = 256, AXES = 2 }; // whose datatypes are kept, one for each axis
    CHECK(handles_alive[DATATYPES] <= alive + RECENT_VIEWS * AXES);
}

/// Ends the job, with all that the cases left in the caches.
static void check_that_finalize_frees_everything(void) {
    const int values[6] = {0, 1, 2, 3, 4, 5};
    const lad_type *kept = NULL;
    lad_mpi_buf m;
    CHECK_OK(lad_type_vector(2, 1, 4, lad_type_of(int), &kept));
    MPI_Datatype datatype = datatype_of(kept);
    CHECK_OK(lad_buf_to_mpi(lad_slice(values, lad_step(0, 6, 2)), &m));
    CHECK(handles_alive[DATATYPES] >= 3);
    job_end();
    CHECK(handles_alive[DATATYPES] == 0);

    int got[2] = {0};
    CHECK_OK(lad_copy(lad_typed(values, 1, kept), got));
    CHECK_VALUES(int, got, 0, 4);
    CHECK_FAILS(lad_type_to_mpi(kept, &datatype), LAD_ERR_STATE, "finalized");
    lad_type_free(&kept);
    lad_mpi_buf_free(&m);
    CHECK(!kept && handles_alive[DATATYPES] == 0);
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SINGLE);
    tests_run();
    check_that_finalize_frees_everything();
    return tests_status();
}
