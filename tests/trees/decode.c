/* lad_type_from_mpi on what random trees do not reach, and round trips. */
#include "interop.h"

#include "support/test.h"

enum { CELLS = 4096, AXES = 3 };

static int cells[CELLS]; ///< each holds its index

/// Decodes the datatype, and checks that the result has this library's size and bounds.
static const lad_type *decode(MPI_Datatype datatype) {
    const lad_type *type = NULL;
    lad_type_details info;
    MPI_Aint lb, extent;
    int size;
    MPI_Type_get_extent(datatype, &lb, &extent);
    MPI_Type_size(datatype, &size);
    if (CHECK_OK(lad_type_from_mpi(datatype, &type)) && CHECK_OK(lad_type_info(type, &info)))
        CHECK(info.size == (size_t)size && info.lb == lb && info.extent == extent);
    return type;
}

/// Whether one item of the datatype, which this frees, covers these cells once it is decoded.
static bool covers(MPI_Datatype *datatype, const int *expected, size_t n) {
    static int got[CELLS];
    const lad_type *type = decode(*datatype);
    MPI_Type_free(datatype);
    const bool right =
        CHECK_OK(lad_copy(lad_typed(cells, 1, type), lad_span(got, n))) && memcmp(got, expected, n * sizeof *got) == 0;
    lad_type_free(&type);
    return right;
}

#define COVERS(datatype, ...) covers(datatype, (const int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

/// Makes each kind of datatype with the constructors that end in `c`, whose counts and displacements are N and A.
#define CHECK_COMBINERS(c, N, A)                                                                                  \
    do {                                                                                                          \
        MPI_Datatype d, inner;                                                                                    \
        MPI_Type_contiguous##c(3, MPI_INT, &d);                                                                   \
        CHECK(COVERS(&d, 0, 1, 2));                                                                               \
        MPI_Type_vector##c(3, 2, 5, MPI_INT, &d);                                                                 \
        CHECK(COVERS(&d, 0, 1, 5, 6, 10, 11));                                                                    \
        MPI_Type_create_hvector##c(3, 2, 16, MPI_INT, &d);                                                        \
        CHECK(COVERS(&d, 0, 1, 4, 5, 8, 9));                                                                      \
        MPI_Type_indexed##c(3, (N[]){2, 0, 1}, (N[]){7, 1, 3}, MPI_INT, &d);                                      \
        CHECK(COVERS(&d, 7, 8, 3));                                                                               \
        MPI_Type_create_hindexed##c(2, (N[]){1, 3}, (A[]){40, 8}, MPI_INT, &d);                                   \
        CHECK(COVERS(&d, 10, 2, 3, 4));                                                                           \
        MPI_Type_create_indexed_block##c(3, 2, (N[]){9, 0, 4}, MPI_INT, &d);                                      \
        CHECK(COVERS(&d, 9, 10, 0, 1, 4, 5));                                                                     \
        MPI_Type_create_hindexed_block##c(2, 3, (A[]){20, 4}, MPI_INT, &d);                                       \
        CHECK(COVERS(&d, 5, 6, 7, 1, 2, 3));                                                                      \
        MPI_Type_create_struct##c(2, (N[]){1, 2}, (A[]){36, 4}, (MPI_Datatype[]){MPI_INT, MPI_2INT}, &d);         \
        CHECK(COVERS(&d, 9, 1, 2, 3, 4));                                                                         \
        MPI_Type_create_subarray##c(2, (N[]){4, 10}, (N[]){2, 3}, (N[]){1, 5}, MPI_ORDER_C, MPI_INT, &d);         \
        CHECK(COVERS(&d, 15, 16, 17, 25, 26, 27));                                                                \
        MPI_Type_create_subarray##c(2, (N[]){4, 10}, (N[]){2, 3}, (N[]){1, 5}, MPI_ORDER_FORTRAN, MPI_INT, &d);   \
        CHECK(COVERS(&d, 21, 22, 25, 26, 29, 30));                                                                \
        MPI_Type_create_darray##c(4, 1, 2, (N[]){3, 10}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},    \
                                  (int[]){MPI_DISTRIBUTE_DFLT_DARG, 3}, (int[]){2, 2}, MPI_ORDER_C, MPI_INT, &d); \
        CHECK(COVERS(&d, 3, 4, 5, 9, 13, 14, 15, 19));                                                            \
        MPI_Type_create_resized##c(MPI_INT, -4, 12, &inner);                                                      \
        MPI_Type_contiguous##c(3, inner, &d);                                                                     \
        MPI_Type_free(&inner);                                                                                    \
        MPI_Type_dup(d, &inner);                                                                                  \
        MPI_Type_free(&d);                                                                                        \
        CHECK(COVERS(&inner, 0, 3, 6));                                                                           \
    } while (0)

BEFORE_EACH(fill_the_cells) {
    for (int i = 0; i < CELLS; i++) cells[i] = i;
}

TEST(combiners) {
    CHECK_COMBINERS(, int, MPI_Aint);
#if MPI_VERSION >= 4
    CHECK_COMBINERS(_c, MPI_Count, MPI_Count);
    MPI_Datatype huge;
    lad_type_details info;
    const lad_type *type = NULL;
    MPI_Type_vector_c((MPI_Count)3 << 31, 1, 2, MPI_CHAR, &huge);
    if (CHECK_OK(lad_type_from_mpi(huge, &type)) && CHECK_OK(lad_type_info(type, &info)))
        CHECK(info.size == (size_t)3 << 31 && info.extent == ((ptrdiff_t)3 << 32) - 1);
    lad_type_free(&type);
    MPI_Type_free(&huge);
#endif
}

typedef struct {
    int ndim, order, ranks, cells;
    int lengths[AXES], kinds[AXES], blocks[AXES], owners[AXES];
} distribution;

static distribution draw_distribution(uint64_t *seed) {
    distribution d = {.ndim = 1 + (int)draw(seed, AXES), .ranks = 1, .cells = 1};
    d.order = draw(seed, 2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int k = 0; k < d.ndim; k++) {
        d.kinds[k] = (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}[draw(seed, 3)];
        d.lengths[k] = 1 + (int)draw(seed, 13);
        d.owners[k] = d.kinds[k] == MPI_DISTRIBUTE_NONE ? 1 : 1 + (int)draw(seed, 4);
        const int least = d.kinds[k] == MPI_DISTRIBUTE_BLOCK ? (d.lengths[k] + d.owners[k] - 1) / d.owners[k] : 1;
        d.blocks[k] = draw(seed, 2) ? MPI_DISTRIBUTE_DFLT_DARG : least + (int)draw(seed, 4);
        d.ranks *= d.owners[k];
        d.cells *= d.lengths[k];
    }
    return d;
}

static int owner_of(const distribution *d, int cell) {
    int index[AXES] = {0}, owner = 0;
    for (int step = 0; step < d->ndim; step++) {
        const int k = d->order == MPI_ORDER_C ? d->ndim - 1 - step : step;
        index[k] = cell % d->lengths[k];
        cell /= d->lengths[k];
    }
    for (int k = 0; k < d->ndim; k++) {
        const int usual = d->kinds[k] == MPI_DISTRIBUTE_BLOCK ? (d->lengths[k] + d->owners[k] - 1) / d->owners[k] : 1;
        const int block = d->blocks[k] == MPI_DISTRIBUTE_DFLT_DARG ? usual : d->blocks[k];
        owner = owner * d->owners[k] + index[k] / block % d->owners[k];
    }
    return owner;
}

TEST(distributed_arrays) {
    static int mine[CELLS];
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        check_context("distribution %d", (int)round);
        const distribution d = draw_distribution(&seed);
        const int rank = (int)draw(&seed, (size_t)d.ranks);
        size_t n = 0;
        for (int cell = 0; cell < d.cells; cell++)
            if (owner_of(&d, cell) == rank) mine[n++] = cell;
        MPI_Datatype datatype;
        MPI_Type_create_darray(d.ranks, rank, d.ndim, d.lengths, d.kinds, d.blocks, d.owners, d.order, MPI_INT,
                               &datatype);
        MPI_Type_commit(&datatype);
        if (n) CHECK(mpi_packs_to(cells, 1, datatype, mine, n * sizeof *mine));
        CHECK(covers(&datatype, mine, n));
    }
}

static bool decodes_to(MPI_Datatype datatype, const lad_type *expected) {
    const lad_type *type = decode(datatype);
    const bool equal = lad_type_equal(type, expected);
    lad_type_free(&type);
    return equal;
}

TEST(named_types) {
    CHECK(decodes_to(MPI_SIGNED_CHAR, lad_type_of(signed char)) && decodes_to(MPI_INT8_T, lad_type_of(int8_t)));
    CHECK(decodes_to(MPI_UINT16_T, lad_type_of(uint16_t)) && decodes_to(MPI_INT32_T, lad_type_of(int32_t)));
    CHECK(decodes_to(MPI_INT64_T, lad_type_of(int64_t)) && decodes_to(MPI_UINT64_T, lad_type_of(uint64_t)));
    CHECK(decodes_to(MPI_LONG, &lad_builtin_mpi_long) && decodes_to(MPI_WCHAR, &lad_builtin_mpi_wchar));
    CHECK(decodes_to(MPI_C_BOOL, lad_type_of(bool)) && decodes_to(MPI_PACKED, lad_type_of(lad_byte)));
    CHECK(decodes_to(MPI_LONG_DOUBLE, lad_type_of(long double)) && decodes_to(MPI_AINT, lad_type_of(MPI_Aint)));
    CHECK(decodes_to(MPI_C_COMPLEX, lad_type_of(float _Complex)));
    CHECK(decodes_to(MPI_C_LONG_DOUBLE_COMPLEX, lad_type_of(long double _Complex)));
    const lad_type *type = NULL;
    CHECK_FAILS(lad_type_from_mpi(MPI_DATATYPE_NULL, &type), LAD_ERR_TYPE, "MPI_DATATYPE_NULL");
}

TEST(fortran_types) {
    int size = 0;
    if (MPI_REAL != MPI_DATATYPE_NULL) MPI_Type_size(MPI_REAL, &size);
    if (!size) return; // the library was built without Fortran
    CHECK(decodes_to(MPI_INTEGER, lad_type_of(int)) && decodes_to(MPI_DOUBLE_PRECISION, lad_type_of(double)));
    MPI_Datatype datatype, array;
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &datatype);
    CHECK(decodes_to(datatype, lad_type_of(float)));
    MPI_Type_create_f90_real(15, 300, &datatype);
    CHECK(decodes_to(datatype, lad_type_of(double)));
    MPI_Type_create_f90_complex(15, MPI_UNDEFINED, &datatype);
    CHECK(decodes_to(datatype, lad_type_of(double _Complex)));
    MPI_Type_create_f90_integer(9, &datatype);
    for (int twice = 0; twice < 2; twice++) { // decoding must not free the predefined type inside
        MPI_Type_vector(2, 1, 3, datatype, &array);
        CHECK(COVERS(&array, 0, 3));
    }
    MPI_Type_contiguous(1, MPI_2INTEGER, &array);
    CHECK(COVERS(&array, 0, 1));
}

#define PAIR(name, T) \
    typedef struct {  \
        T value;      \
        int index;    \
    } name;           \
    LAD_STRUCT(name, value, index)

PAIR(float_int, float);
PAIR(double_int, double);
PAIR(long_int, long);
PAIR(int_int, int);
PAIR(short_int, short);
PAIR(long_double_int, long double);

TEST(pairs) {
    CHECK(decodes_to(MPI_FLOAT_INT, lad_type_of(float_int)));
    CHECK(decodes_to(MPI_DOUBLE_INT, lad_type_of(double_int)));
    CHECK(decodes_to(MPI_2INT, lad_type_of(int_int)));
    CHECK(decodes_to(MPI_SHORT_INT, lad_type_of(short_int)));
    CHECK(decodes_to(MPI_LONG_DOUBLE_INT, lad_type_of(long_double_int)));
    const lad_type *type = decode(MPI_LONG_INT); // MPI_LONG matches long, but packs portably into fewer bytes
    CHECK(lad_type_matches(type, lad_type_of(long_int)));
    lad_type_free(&type);
}

/// Two doubles 9 bytes apart have the extent 24 on Open MPI and 17 on MPICH.
TEST(library_bounds_are_kept) {
    MPI_Datatype odd, three;
    MPI_Type_create_hvector(2, 1, 9, MPI_DOUBLE, &odd);
    MPI_Type_contiguous(3, odd, &three);
    MPI_Type_commit(&three);
    MPI_Type_set_name(three, "three odd pairs");
    const lad_type *type = decode(three);
    char packed[6 * sizeof(double)];
    CHECK_OK(lad_pack(lad_raw(cells, 1, type), packed));
    CHECK(mpi_packs_to(cells, 1, three, packed, sizeof packed));
    CHECK(strcmp(lad_type_name(type), "three odd pairs") == 0);
    lad_type_free(&type);
    MPI_Type_free(&three);
    MPI_Type_free(&odd);
}

static bool shares_kernel(MPI_Datatype *datatype, const void *origin, lad_buf view) {
    const lad_type *type = decode(*datatype);
    MPI_Type_free(datatype);
    const char *decoded = lad_kernel_name(lad_raw(origin, 1, type)), *viewed = lad_kernel_name(view);
    check_context("%s and %s", decoded ? decoded : "?", viewed ? viewed : "?");
    lad_type_free(&type);
    return decoded && viewed && strcmp(decoded, viewed) == 0;
}

TEST(kernels) {
    enum { N = 64 };
    static unsigned char pixels[N * N][3];
    static double grid[N][N];
    int thirds[N * N];
    for (int i = 0; i < N * N; i++) thirds[i] = 3 * i;
    MPI_Datatype d, column;
    MPI_Type_vector(N, N, N, MPI_DOUBLE, &d);
    CHECK(shares_kernel(&d, grid, lad_buf_of(grid)));
    MPI_Type_vector(N * N, 1, 3, MPI_UNSIGNED_CHAR, &d);
    CHECK(shares_kernel(&d, pixels, lad_slice(pixels, LAD_ALL, 0)));
    MPI_Type_create_indexed_block(N * N, 1, thirds, MPI_UNSIGNED_CHAR, &d);
    CHECK(shares_kernel(&d, pixels, lad_slice(pixels, LAD_ALL, 0)));
    MPI_Type_create_subarray(2, (int[]){N, N}, (int[]){N - 2, 2}, (int[]){1, 5}, MPI_ORDER_C, MPI_DOUBLE, &d);
    CHECK(shares_kernel(&d, grid, lad_slice(grid, lad_range(1, N - 1), lad_range(5, 7))));
    MPI_Type_create_darray(3, 1, 1, (int[]){3 * N * N}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){1}, (int[]){3},
                           MPI_ORDER_C, MPI_UNSIGNED_CHAR, &d);
    CHECK(shares_kernel(&d, pixels, lad_slice(pixels, LAD_ALL, 1)));
    MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
    MPI_Type_create_hvector(N, 1, sizeof(double), column, &d);
    CHECK(shares_kernel(&d, grid, lad_transpose(grid)));
    CHECK(shares_kernel(&column, grid, lad_slice(grid, LAD_ALL, 0)));
}

static bool comes_back(const lad_type *type) {
    MPI_Datatype datatype;
    return CHECK_OK(lad_type_to_mpi(type, &datatype)) && decodes_to(datatype, type);
}

TEST(round_trips) {
    CHECK(comes_back(lad_type_of(long)) && comes_back(&lad_builtin_mpi_ulong) && comes_back(lad_type_of(short_int)));
#ifdef __SIZEOF_INT128__
    CHECK(comes_back(lad_type_of(__int128_t)) && comes_back(lad_type_of(__uint128_t)));
#endif
    const lad_type *type = NULL;
    CHECK_OK(lad_type_vector(1000000000, 1, 3, lad_type_of(char), &type));
    CHECK(comes_back(type));
    lad_type_free(&type);
}

/// Each level adds one cell behind all the others.
static void check_deep_round_trip(int depth) {
    const lad_type *type = lad_type_of(int), *inner;
    int expected[LAD_MAX_DEPTH + 1] = {0};
    for (int level = 1; level <= depth; level++) {
        inner = type;
        expected[level] = 2 * level;
        CHECK_OK(lad_type_struct(2, ((size_t[]){1, 1}), ((ptrdiff_t[]){0, expected[level] * (int)sizeof(int)}),
                                 ((const lad_type *[]){inner, lad_type_of(int)}), &type));
        lad_type_free(&inner);
    }
    MPI_Datatype datatype;
    CHECK(comes_back(type));
    if (CHECK_OK(lad_type_to_mpi(type, &datatype)))
        CHECK(mpi_packs_to(cells, 1, datatype, expected, (size_t)(depth + 1) * sizeof(int)));
    lad_type_free(&type);
}

TEST(deep_round_trips) {
    check_deep_round_trip(64);
    check_deep_round_trip(LAD_MAX_DEPTH);
}
