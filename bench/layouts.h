/* The layouts that are measured, each said three ways: as a view, as an MPI datatype and as a loop. */
#ifndef BENCH_LAYOUTS_H
#define BENCH_LAYOUTS_H

#include <lading.h>

#include <complex.h>

enum { TINY, SMALL, MEDIUM, LARGE, SIZES }; ///< about 128 bytes, 1 KiB, 100 KiB and 10 MiB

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
#define LAYOUTS(F)                                                                                 \
    F(x_face,    "x-face of a 3-D grid",         4, 13,   11, 13,   113, 115,    1145, 10)         \
    F(y_face,    "y-face of a 3-D grid",         4, 13,   11, 13,   113, 115,    1145, 4)          \
    F(z_face,    "z-face of a 3-D grid",         4, 0,    11, 0,    113, 0,      1145, 0)          \
    F(blocks,    "blocks of 5 doubles",          3, 12,   26, 12,   2560, 12,    262144, 6)        \
    F(lattice,   "768-byte lattice blocks",      1, 8,    2, 8,     133, 8,      13653, 4)         \
    F(halos,     "3-wide halos of 4 arrays",     3, 0,    21, 0,    2133, 0,     218453, 0)        \
    F(fft,       "FFT transpose",                3, 0,    8, 0,     80, 0,       810, 0)           \
    F(atoms,     "indexed atoms from 4 arrays",  3, 0,    21, 0,    2133, 0,     218453, 0)        \
    F(floats,    "indexed floats",               32, 0,   256, 0,   25600, 0,    2621440, 0)       \
    F(structs,   "padded structs",               4, 0,    35, 0,    3531, 0,     361578, 0)        \
    F(fields,    "2 fields of a struct",         4, 0,    32, 0,    3200, 0,     327680, 0)        \
    F(three,     "3 numbers of a struct",        5, 0,    43, 0,    4267, 0,     436907, 0)        \
    F(second,    "every second float",           32, 2,   256, 2,   25600, 2,    2621440, 2)       \
    F(shorts,    "a column of 16-bit numbers",   64, 10,  512, 10,  51200, 10,   5242880, 10)      \
    F(channel,   "1 image channel of 3",         128, 0,  1024, 0,  102400, 0,   10485760, 0)      \
    F(colours,   "3 image channels of 4",        43, 0,   341, 0,   34133, 0,    3495253, 0)       \
    F(reversed,  "reversed floats",              32, 0,   256, 0,   25600, 0,    2621440, 0)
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
    void (*send)(instance *, int to), (*recv)(instance *, int from), (*swap)(instance *from, instance *to, int peer);
    void (*pack_and_unpack)(instance *from, instance *to, char *packed, size_t size);
    /// Also says how many bytes of memory the layout lies in.
    MPI_Datatype (*datatype)(const instance *, size_t *span);
    hand_loop *const *pack, *const *unpack; ///< for each size
} layout;

#define DECLARE_LOOPS(symbol, ...) extern hand_loop *const pack_##symbol[SIZES], *const unpack_##symbol[SIZES];
LAYOUTS(DECLARE_LOOPS)

extern const layout layouts[];
extern const size_t layout_count;

#endif
