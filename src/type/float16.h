/* IEEE binary16, converted by hand: a program's compiler may have _Float16 where the library's has none. */
#ifndef LAD_TYPE_FLOAT16_H
#define LAD_TYPE_FLOAT16_H

#include <stdint.h>

double lad_from_float16(uint16_t bits);

/// Rounds to the nearest, and a tie to the even one.
uint16_t lad_to_float16(long double x);

#endif
