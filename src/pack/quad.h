/* Between this machine's long double and big-endian IEEE binary128. Neither address need be aligned. */
#ifndef LAD_PACK_QUAD_H
#define LAD_PACK_QUAD_H

#include <stdbool.h>

enum { LAD_QUAD_SIZE = 16 };

void lad_quad_write(char *quad, const char *native);

/// Rounds to the nearest long double. Returns false if a finite value is too large for one.
bool lad_quad_read(char *native, const char *quad);

#endif
