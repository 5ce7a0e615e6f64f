/* Converting one number to another basic type. Nothing need be aligned. */
#ifndef LAD_TYPE_NUMBER_H
#define LAD_TYPE_NUMBER_H

#include "base/text.h"
#include "type/basic.h"

/// It holds every value of every type that a file can have.
typedef struct {
    long double real, imaginary;
} lad_number;

typedef enum { LAD_EXACT, LAD_ROUNDED, LAD_UNFIT } lad_fit;

lad_number lad_read_number(const char *at, lad_basic basic, bool swapped);

/// Rounds to the nearest. What it writes for a number that is unfit means nothing.
lad_fit lad_write_number(char *at, lad_basic basic, lad_number x);

/// Whether every value of one type is a value of the other.
bool lad_always_fits(lad_basic from, lad_basic to);

lad_phrase lad_number_phrase(lad_number x, lad_basic basic);

#endif
