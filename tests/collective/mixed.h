/* Structs of different basic types, with padding inside and at the end. */
#ifndef TESTS_COLLECTIVE_MIXED_H
#define TESTS_COLLECTIVE_MIXED_H

#include <lading.h>

#include <complex.h>

typedef struct {
    char head;
    long double wide;
    char tail;
} padded;
LAD_STRUCT(padded, head, wide, tail);

typedef struct {
    int8_t tag;
    double complex z;
} phasor;
LAD_STRUCT(phasor, tag, z);

#endif
