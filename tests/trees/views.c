/* lad_buf_to_mpi: every form of buffer through MPI_Pack, plain messages and MPI-IO. */
#include "interop.h"
#include "scratch.h"

#include "support/test.h"

typedef struct {
    char kind;
    double mass;
    short id[2];
} body;
LAD_STRUCT(body, kind, mass, id);

enum { MOST_BYTES = 256 };

/// All that the views cover, in one place so that a stray write shows.
static struct memory {
    char text[41];
    int grid[4][6];
    body bodies[3];
} data, pristine;

static MPI_File file;

BEFORE_EACH(fill_the_data_and_open_the_file) {
    for (int i = 0; i < 41; i++) data.text[i] = (char)('A' + i);
    for (int i = 0; i < 24; i++) data.grid[i / 6][i % 6] = 10 * (i / 6) + i % 6;
    for (short i = 0; i < 3; i++) {
        data.bodies[i].kind = (char)('x' + i);
        data.bodies[i].mass = i + 0.5;
        data.bodies[i].id[0] = i;
        data.bodies[i].id[1] = (short)-i;
    }
    memcpy(&pristine, &data, sizeof data);
    file = scratch_open();
}

AFTER_EACH(close_the_file) { MPI_File_close(&file); }

static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static void check_input(const lad_mpi_buf *m, const void *expected, int size) {
    char got[MOST_BYTES] = {0};
    MPI_Request request;
    CHECK(mpi_packs_to(m->data, m->count, m->type, expected, (size_t)size));

    MPI_Irecv(got, size, MPI_PACKED, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(m->data, m->count, m->type, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(same_bytes(got, expected, (size_t)size));

    memset(got, 0, sizeof got);
    MPI_File_set_size(file, 0);
    MPI_File_write_at(file, 0, m->data, m->count, m->type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, got, size, MPI_BYTE, MPI_STATUS_IGNORE);
    CHECK(same_bytes(got, expected, (size_t)size));
}

/// Lading spoils the view's bytes; a message, and then the file that check_input wrote, must restore them.
static void check_output(lad_buf view, const lad_mpi_buf *m, const void *expected, int size) {
    char junk[MOST_BYTES];
    memset(junk, 0x5A, sizeof junk);
    CHECK_OK(lad_unpack(junk, view));
    MPI_Sendrecv(expected, size, MPI_PACKED, 0, 0, m->data, m->count, m->type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    CHECK(same_bytes(&data, &pristine, sizeof data));

    CHECK_OK(lad_unpack(junk, view));
    MPI_File_read_at(file, 0, m->data, m->count, m->type, MPI_STATUS_IGNORE);
    CHECK(same_bytes(&data, &pristine, sizeof data));
    memcpy(&data, &pristine, sizeof data);
}

static void check_view(const char *name, lad_buf view, bool writable, const void *expected, size_t size) {
    lad_mpi_buf m;
    check_context("%s", name);
    if (!CHECK_OK(lad_buf_to_mpi(view, &m))) return;
    check_input(&m, expected, (int)size);
    if (writable) check_output(view, &m, expected, (int)size);
    lad_mpi_buf_free(&m);
    CHECK(m.type == MPI_DATATYPE_NULL && !m.count);
}

#define VALUES(T, ...) (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})
#define CHECK_FORM(view, writable, T, ...) check_view(#view, lad_buf_of(view), writable, VALUES(T, __VA_ARGS__))
#define CHECK_INTS(view, ...) check_view(#view, lad_buf_of(view), true, VALUES(int, __VA_ARGS__))

TEST(plain_forms) {
    const lad_vec(int) vec = {data.grid[2], 3, 6};
    CHECK_INTS(data.grid[1], 10, 11, 12, 13, 14, 15);
    CHECK_INTS(lad_span(data.grid[3], 2), 30, 31);
    CHECK_FORM(&vec, false, int, 20, 21, 22);
    CHECK_FORM("hey", false, char, 'h', 'e', 'y');
    CHECK_FORM(lad_bytes(data.text, 2), true, char, 'A', 'B');
    check_view("nothing", LAD_NONE, false, "", 0);
    check_view("an empty slice", lad_slice(data.grid, lad_range(2, 2), 1), true, "", 0);
    lad_mpi_buf m;
    CHECK_FAILS(lad_buf_to_mpi(lad_value(1), &m), LAD_ERR_BUFFER, "lad_value");
    CHECK_FAILS(lad_buf_to_mpi(lad_slice(data.grid, 4, LAD_ALL), &m), LAD_ERR_INDEX, "index 4 is outside axis 0");
}

TEST(strided_forms) {
    const size_t shape[2] = {2, 2};
    const ptrdiff_t strides[2] = {0, -6 * (ptrdiff_t)sizeof(int)};
    CHECK_INTS(lad_slice(data.grid, LAD_ALL, 4), 4, 14, 24, 34);
    CHECK_INTS(lad_slice(data.grid, lad_step(3, 0, -2), lad_step(5, -1, -3)), 35, 32, 15, 12);
    CHECK_INTS(lad_transpose(lad_slice(data.grid, lad_range(0, 2), lad_range(1, 4))), 1, 11, 2, 12, 3, 13);
    CHECK_INTS(lad_permute(lad_array(data.grid[0], 1, 2, 3), 2, 0, 1), 0, 3, 1, 4, 2, 5);
    CHECK_FORM(lad_strided(data.grid[2], 2, shape, strides), false, int, 20, 10, 20, 10);
}

/// Open MPI takes a stride of -1 byte to mean "contiguous".
TEST(reversed_characters) {
    for (size_t n = 1; n <= sizeof data.text; n++) {
        char expected[sizeof data.text];
        for (size_t i = 0; i < n; i++) expected[i] = data.text[n - 1 - i];
        check_view("reversed characters", lad_slice(data.text, lad_step(n - 1, -1, -1)), true, expected, n);
    }
    check_view("reversed rows", lad_slice(lad_array(data.text, 2, 3), LAD_ALL, lad_step(2, -1, -1)), true, "CBAFED", 6);
}

TEST(selections) {
    const short rows[] = {3, 0, 2}, repeats[] = {1, 1, 0};
    CHECK_INTS(lad_pick(lad_slice(data.grid, LAD_ALL, lad_range(1, 3)), rows), 31, 32, 1, 2, 21, 22);
    CHECK_FORM(lad_pick(data.text, repeats), false, char, 'B', 'B', 'A');
    CHECK_FORM(lad_fields(data.bodies, mass), true, double, 0.5, 1.5, 2.5);
    CHECK_FORM(lad_fields(lad_pick(data.bodies, lad_span(rows + 1, 2)), id), true, short, 0, 0, 2, -2);
    const lad_type *pairs = NULL;
    CHECK_OK(lad_type_vector(2, 1, 2, lad_type_of(int), &pairs));
    CHECK_INTS(lad_typed(data.grid, 3, pairs), 0, 2, 3, 5, 10, 12);
    lad_type_free(&pairs);
}

TEST(absolute_addresses) {
    const lad_buf ints[] = {lad_slice(data.grid, 3, lad_range(0, 2)), LAD_NONE, lad_slice(data.grid, LAD_ALL, 5)};
    CHECK_INTS(lad_join(ints, 3), 30, 31, 5, 15, 25, 35);

    const lad_buf mixed[] = {lad_join(ints, 1), lad_fields(data.bodies, id, kind), lad_slice(data.text, 7)};
    char packed[MOST_BYTES] = {0};
    size_t size = 0;
    CHECK_OK(lad_pack(lad_join(mixed, 3), packed, .used = &size));
    CHECK(size == 2 * sizeof(int) + 3 * (2 * sizeof(short) + 1) + 1 && packed[size - 1] == 'H');
    check_view("a join of different types", lad_join(mixed, 3), true, packed, size);

    MPI_Aint first, second;
    const lad_type *type = NULL;
    MPI_Get_address(&data.grid[2][4], &first);
    MPI_Get_address(&data.grid[0][1], &second);
    CHECK_OK(lad_type_hindexed(2, ((size_t[]){2, 1}), ((ptrdiff_t[]){first, second}), lad_type_of(int), &type));
    CHECK_INTS(lad_raw(MPI_BOTTOM, 1, type), 24, 25, 1);
    lad_type_free(&type);
}

TEST(file_view) {
    const lad_type *block = NULL;
    MPI_Datatype layout;
    int got[12] = {0};
    CHECK_OK(lad_type_subarray(2, ((size_t[]){3, 4}), ((size_t[]){2, 2}), ((size_t[]){1, 1}), LAD_ROW_MAJOR,
                               lad_type_of(int), &block));
    if (!CHECK_OK(lad_type_to_mpi(block, &layout))) return;
    MPI_File_write_at(file, 0, got, 12, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_INT, layout, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data.grid[1], 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, got, 12, MPI_INT, MPI_STATUS_IGNORE);
    CHECK_VALUES(int, got, 0, 0, 0, 0, 0, 10, 11, 0, 0, 12, 13, 0);
    lad_type_free(&block);
}
