/* The layouts that are measured, each said three ways: as a view, as an MPI datatype and as a loop. */
#ifndef BENCH_LAYOUTS_H
#define BENCH_LAYOUTS_H

#include <lading.h>

#include <complex.h>

enum { SMALL, MEDIUM, LARGE, SIZES }; ///< about 1 KiB, 100 KiB and 10 MiB

typedef struct {
    double pos[3];
    int32_t id;
    char kind;
} padded;
LAD_STRUCT(padded, pos, id, kind);

typedef struct {
    double pos[3], vel[3], force[3];
    int64_t id;
} body;
LAD_STRUCT(body, pos, vel, force, id);

enum { HALO_ARRAYS = 4, HALO_ROW = 32, ATOM_SCALARS = 3, SPARSITY = 4, LATTICE_BLOCK = 192 };

/* F(symbol, title, n and m at each size). What n and m mean is the layout's own business. */
// clang-format off
#define LAYOUTS(F)                                                                              \
    F(x_face,    "x-face of a 3-D grid",         11, 13,    113, 115,   1145, 10)               \
    F(y_face,    "y-face of a 3-D grid",         11, 13,    113, 115,   1145, 4)                \
    F(z_face,    "z-face of a 3-D grid",         11, 0,     113, 0,     1145, 0)                \
    F(blocks,    "blocks of 5 doubles",          26, 12,    2560, 12,   262144, 6)              \
    F(lattice,   "768-byte lattice blocks",      2, 8,      133, 8,     13653, 4)               \
    F(halos,     "3-wide halos of 4 arrays",     21, 0,     2133, 0,    218453, 0)              \
    F(fft,       "FFT transpose",                8, 0,      80, 0,      810, 0)                 \
    F(atoms,     "indexed atoms from 4 arrays",  21, 0,     2133, 0,    218453, 0)              \
    F(floats,    "indexed floats",               256, 0,    25600, 0,   2621440, 0)             \
    F(structs,   "padded structs",               35, 0,     3531, 0,    361578, 0)              \
    F(fields,    "2 fields of a struct",         32, 0,     3200, 0,    327680, 0)              \
    F(channel,   "1 image channel of 3",         1024, 0,   102400, 0,  10485760, 0)            \
    F(colours,   "3 image channels of 4",        341, 0,    34133, 0,   3495253, 0)             \
    F(reversed,  "reversed floats",              256, 0,    25600, 0,   2621440, 0)
// clang-format on

/// One layout at one size, over one block of memory.
typedef struct {
    void *memory;
    const int *indices; ///< n of them below SPARSITY * n, ascending
    int n, m;
    lad_buf members[HALO_ARRAYS]; ///< for a join
} instance;

typedef void hand_loop(void *memory, const int *indices, void *packed);

typedef struct {
    const char *title;
    int n[SIZES], m[SIZES];
    lad_buf (*view)(instance *);
    /// Also says how many bytes of memory the layout lies in.
    MPI_Datatype (*datatype)(const instance *, size_t *span);
    hand_loop *pack[SIZES], *unpack[SIZES];
} layout;

#define DECLARE_LOOPS(symbol, ...)                                                                               \
    hand_loop pack_##symbol##_0, pack_##symbol##_1, pack_##symbol##_2, unpack_##symbol##_0, unpack_##symbol##_1, \
        unpack_##symbol##_2;
LAYOUTS(DECLARE_LOOPS)

extern const layout layouts[];
extern const size_t layout_count;

#endif
