/* Portable packing against MPI_Pack_external, where the libraries follow the standard. They depart from it so:
 * - Open MPI gives MPI_WCHAR 4 bytes instead of 2, and does not write long double in the IEEE format;
 * - MPICH crashes on structs of different types. On MPI_WCHAR and the pair types, 4.0 aborts and 5.0 writes zeros. */
#include "interop.h"

#include "support/test.h"

#include <complex.h>

enum { MOST_BYTES = 256 };

#ifdef OPEN_MPI
enum { IS_OPEN_MPI = true };
#else
enum { IS_OPEN_MPI = false };
#endif

/// Both must write the same bytes, and read them back as the same values.
static void check_against_mpi(const char *name, lad_buf values) {
    unsigned char ours[MOST_BYTES], theirs[MOST_BYTES], again[MOST_BYTES];
    _Alignas(max_align_t) char memory[MOST_BYTES] = {0};
    size_t used = 0;
    MPI_Aint written = 0, read = 0;
    lad_mpi_buf m;
    const lad_type *type = NULL;
    check_context("%s", name);
    if (!CHECK_OK(lad_buf_to_mpi(values, &m))) return;
    CHECK_OK(lad_pack(values, ours, .portable = true, .used = &used));
    MPI_Pack_external("external32", m.data, m.count, m.type, theirs, sizeof theirs, &written);
    CHECK(used && (size_t)written == used && memcmp(ours, theirs, used) == 0);

    char *origin = memory + MOST_BYTES / 2; // some views run backwards
    CHECK_OK(lad_type_from_mpi(m.type, &type));
    const lad_buf copy = lad_raw(origin, m.count, type);
    MPI_Unpack_external("external32", ours, (MPI_Aint)used, &read, origin, m.count, m.type);
    CHECK_OK(lad_pack(copy, again, .portable = true));
    CHECK(read == written && memcmp(again, ours, used) == 0);

    memset(memory, 0, sizeof memory);
    written = 0;
    CHECK_OK(lad_unpack(theirs, copy, .portable = true));
    MPI_Pack_external("external32", origin, m.count, m.type, again, sizeof again, &written);
    CHECK(memcmp(again, ours, used) == 0);
    lad_type_free(&type);
    lad_mpi_buf_free(&m);
}

#define CHECK_TYPED(type, T, ...) \
    check_against_mpi(#T, lad_raw(((const T[]){__VA_ARGS__}), sizeof((const T[]){__VA_ARGS__}) / sizeof(T), type))
#define CHECK_NUMBERS(T, ...) CHECK_TYPED(lad_type_of(T), T, __VA_ARGS__)

TEST(numbers) {
    CHECK_NUMBERS(char, 'a', 'z');
    CHECK_NUMBERS(int8_t, INT8_MIN, 1);
    CHECK_NUMBERS(uint8_t, UINT8_MAX, 1);
    CHECK_NUMBERS(int16_t, INT16_MIN, 0x0102);
    CHECK_NUMBERS(uint16_t, UINT16_MAX, 0x0102);
    CHECK_NUMBERS(int32_t, INT32_MIN, 0x01020304);
    CHECK_NUMBERS(uint32_t, UINT32_MAX, 0x01020304);
    CHECK_NUMBERS(int64_t, INT64_MIN, 0x0102030405060708);
    CHECK_NUMBERS(uint64_t, UINT64_MAX, 0x0102030405060708);
    CHECK_NUMBERS(long long, -2, 0x0102030405060708);
    CHECK_NUMBERS(float, 1.1F, -0.0F, 1e-40F);
    CHECK_NUMBERS(double, 1.1, -0.0, 1e-310);
    CHECK_NUMBERS(float _Complex, 1.1F + 2.2F * I, -3);
    CHECK_NUMBERS(double _Complex, 1.1 + 2.2 * (double _Complex)I, -3);
    CHECK_TYPED(&lad_builtin_mpi_long, long, INT32_MIN, -2, INT32_MAX);
    CHECK_TYPED(&lad_builtin_mpi_ulong, unsigned long, 1, UINT32_MAX);
    CHECK_NUMBERS(bool, true, false);
    if (!IS_OPEN_MPI) CHECK_NUMBERS(long double, 1.1L, -2);
}

typedef struct {
    char kind;
    double mass;
    short id[2];
} sample;
LAD_STRUCT(sample, kind, mass, id);

TEST(layouts) {
    const int grid[3][4] = {{1, 2, 3, 4}, {-5, -6, -7, -8}, {900, 1000, 1100, 1200}};
    const sample samples[2] = {{'a', 0.1, {1, -2}}, {'b', -7e100, {300, 400}}};
    check_against_mpi("a column", lad_slice(grid, LAD_ALL, 2));
    check_against_mpi("a transpose", lad_transpose(grid));
    check_against_mpi("reversed rows", lad_slice(grid, lad_step(2, -1, -1), lad_range(1, 3)));
    check_against_mpi("one field", lad_fields(samples, mass));
    if (IS_OPEN_MPI) check_against_mpi("structs", lad_buf_of(samples));
}
