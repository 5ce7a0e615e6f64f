/* Opening the files in golden/, which earlier releases wrote and every later one must read, on any machine.
 * With the option write=missing, a file that does not exist yet is first written from `written`. */
#ifndef TESTS_OBJECT_GOLDEN_H
#define TESTS_OBJECT_GOLDEN_H

#include "formats.h"

/// Decodes NAME.bin or NAME.json, which was made from `written`, into `target`. The caller compares the two.
bool golden_decode(const char *name, lad_object_format format, lad_buf written, lad_buf target);

/// The same for NAME.ext32, in portable packing. `target` must take all of it.
bool golden_unpack(const char *name, lad_buf written, lad_buf target);

#endif
