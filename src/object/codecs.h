/* The two formats, of docs/binary-format.md and docs/objects.md. What a release wrote must always be readable. */
#ifndef LAD_OBJECT_CODECS_H
#define LAD_OBJECT_CODECS_H

#include "object/builder.h"

/* No JSON text starts with the first byte. */
#define LAD_MAGIC "\x89LAD"
enum { LAD_MAGIC_SIZE = 4, LAD_BINARY_VERSION = 1, LAD_HEADER_SIZE = LAD_MAGIC_SIZE + 1 + 8 };

/// How a LAD_REF is written. With a label l, it is 2l where it refers and 2l + 1 where the value follows.
enum { LAD_REF_NULL, LAD_REF_UNSHARED };

/* The writers are as lad_graph_encode, given the graph's survey. */
lad_err lad_binary_write(const lad_graph *graph, lad_survey *survey, lad_any_vec *bytes, size_t at, size_t *end);
lad_err lad_json_write(const lad_graph *graph, lad_survey *survey, lad_any_vec *bytes, size_t at, size_t *end);

lad_err lad_binary_read(lad_builder *builder, const char *bytes, size_t size);
lad_err lad_json_read(lad_builder *builder, const char *text, size_t size);

/// Moves `count` flat elements between memory and their stored form, through the pack engine.
lad_err lad_move_flat(const lad_class *class, char *at, size_t count, char *stored, bool outwards);

#endif
