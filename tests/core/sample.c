/* Prints the portable bytes of seeded values of every type. `make test-cross` compares them between machines. */
#include "expect.h"

#include <complex.h>
#include <math.h>

typedef struct {
    char c;
    signed char sc;
    unsigned char uc;
    bool truth;
    lad_byte byte;
    short s;
    unsigned short us;
    int i;
    unsigned u;
    long l;
    unsigned long ul;
    long long ll;
    unsigned long long ull;
    __int128_t wide;
    __uint128_t uwide;
    float f;
    double d;
    long double g;
    float complex cf;
    double complex cd;
    long double complex cg;
    cell nested[2];
} everything;
LAD_STRUCT(everything, c, sc, uc, truth, byte, s, us, i, u, l, ul, ll, ull, wide, uwide, f, d, g, cf, cd, cg, nested);

static everything values_from(uint64_t n) {
    // Exact in the x87 format and in binary128, from the subnormals to the largest exponent.
    const long double g = ldexpl(n & 1 ? -(long double)n : (long double)n, n % 4 ? (int)(n % 32765) - 16445 : -16445);
    const float f = (float)(n >> 40) / 1024;
    const double d = (double)(n >> 11) / -4096;
    return (everything){(char)(n & 127),
                        (signed char)n,
                        (unsigned char)n,
                        n & 2,
                        {(unsigned char)(n >> 8)},
                        (short)n,
                        (unsigned short)n,
                        (int)n,
                        (unsigned)n,
                        (long)n,
                        n,
                        (long long)n,
                        n,
                        (__int128_t)n * -1000003,
                        (__uint128_t)n * n,
                        f,
                        d,
                        g,
                        f - 3 * I,
                        d + 5 * I,
                        g + 7 * I,
                        {{(short)n, 1, 2}, {3, (int)(n >> 32), 4}}};
}

int main(void) {
    uint64_t seed = 1;
    lad_vec(unsigned char) bytes = {0};
    for (int i = 0; i < 200; i++) {
        const everything all = values_from(draw(&seed, SIZE_MAX));
        const long l = all.i;
        const unsigned long ul = all.u;
        const wchar_t w = all.us;
        const lad_buf parts[] = {lad_buf_of(&all), lad_typed(&l, 1, &lad_builtin_mpi_long),
                                 lad_typed(&ul, 1, &lad_builtin_mpi_ulong), lad_typed(&w, 1, &lad_builtin_mpi_wchar)};
        CHECK_OK(lad_pack(lad_join(parts, LENGTH(parts)), &bytes, .portable = true));
        for (size_t k = 0; k < bytes.len; k++) printf("%02x", bytes.data[k]);
        putchar('\n');
    }
    lad_vec_free(&bytes);
    return check_failures != 0;
}
