/* The loops that a competent user writes. Only this file is built with -O3 -march=native, and each loop is
 * compiled for each size, with that known. */
#include "layouts.h"

#include <string.h>

#define MAYBE_UNUSED __attribute__((unused))
#define LOOP(symbol, T, P)                                                                                       \
    __attribute__((always_inline)) static inline void symbol(T *restrict u, MAYBE_UNUSED const int *restrict at, \
                                                             P *restrict p, size_t n, MAYBE_UNUSED size_t m,     \
                                                             bool unpack)
#define MOVE(user) (void)(unpack ? ((user) = *p++) : (*p++ = (user)))
#define MOVE_BYTES(user) \
    (void)(unpack ? memcpy(&(user), p, sizeof(user)) : memcpy(p, &(user), sizeof(user))), p += sizeof(user)
#define FOR(i, count) for (size_t i = 0; i < (count); i++)

LOOP(x_face, double, double) { FOR(z, n) FOR(y, n) MOVE(u[((z + 1) * (n + 2) + y + 1) * m + 1]); }
LOOP(y_face, double, double) { FOR(z, n) FOR(x, n) MOVE(u[((z + 1) * m + 1) * (n + 2) + x + 1]); }
LOOP(z_face, double, double) { FOR(y, n) FOR(x, n) MOVE(u[((n + 2) + y + 1) * (n + 2) + x + 1]); }
LOOP(blocks, double, double) { FOR(i, n) FOR(k, 5) MOVE(u[i * m * 5 + k]); }
LOOP(lattice, float, float) { FOR(i, n) FOR(k, LATTICE_BLOCK) MOVE(u[i * m * LATTICE_BLOCK + k]); }
LOOP(halos, float, float) { FOR(a, HALO_ARRAYS) FOR(i, n) FOR(k, 3) MOVE(u[(a * n + i) * HALO_ROW + 3 + k]); }
LOOP(fft, double complex, double complex) { FOR(i, n) FOR(k, n) MOVE(u[k * n + i]); }
LOOP(floats, float, float) { FOR(i, n) MOVE(u[at[i]]); }
LOOP(second, float, float) { FOR(i, n) MOVE(u[m * i]); }
LOOP(shorts, int16_t, int16_t) { FOR(i, n) MOVE(u[m * i]); }
LOOP(channel, uint8_t, uint8_t) { FOR(i, n) MOVE(u[3 * i + 1]); }
LOOP(colours, uint8_t, uint8_t) { FOR(i, n) FOR(k, 3) MOVE(u[4 * i + k]); }
LOOP(reversed, float, float) { FOR(i, n) MOVE(u[n - 1 - i]); }

LOOP(atoms, double, double) {
    FOR(i, n) FOR(k, 3) MOVE(u[3 * (size_t)at[i] + k]);
    FOR(a, ATOM_SCALARS) FOR(i, n) MOVE(u[(3 + a) * SPARSITY * n + (size_t)at[i]]);
}

LOOP(structs, padded, char) {
    FOR(i, n) {
        MOVE_BYTES(u[i].pos);
        MOVE_BYTES(u[i].id);
        MOVE_BYTES(u[i].kind);
    }
}

LOOP(fields, body, char) {
    FOR(i, n) {
        MOVE_BYTES(u[i].pos);
        MOVE_BYTES(u[i].id);
    }
}

LOOP(three, body, char) {
    FOR(i, n) {
        MOVE_BYTES(u[i].pos[1]);
        MOVE_BYTES(u[i].vel[2]);
        MOVE_BYTES(u[i].id);
    }
}

#define AT_SIZE(symbol, size, n, m)                                                        \
    static void pack_##symbol##_##size(void *memory, const int *indices, void *packed) {   \
        symbol(memory, indices, packed, n, m, false);                                      \
    }                                                                                      \
    static void unpack_##symbol##_##size(void *memory, const int *indices, void *packed) { \
        symbol(memory, indices, packed, n, m, true);                                       \
    }
#define EACH_SIZE(name) hand_loop *const name[SIZES] = {name##_0, name##_1, name##_2, name##_3};
#define DEFINE_LOOPS(symbol, title, n0, m0, n1, m1, n2, m2, n3, m3) \
    AT_SIZE(symbol, 0, n0, m0)                                      \
    AT_SIZE(symbol, 1, n1, m1)                                      \
    AT_SIZE(symbol, 2, n2, m2) AT_SIZE(symbol, 3, n3, m3) EACH_SIZE(pack_##symbol) EACH_SIZE(unpack_##symbol)
LAYOUTS(DEFINE_LOOPS)
