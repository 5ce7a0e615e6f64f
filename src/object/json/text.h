/* JSON as text: what json-c lets through or rounds, Lading checks and converts itself. */
#ifndef LAD_OBJECT_JSON_TEXT_H
#define LAD_OBJECT_JSON_TEXT_H

#include "object/codecs.h"

#include <json-c/json.h>

/// Parses strict JSON, after a BOM if there is one. Every number in the tree is a double that keeps its text.
/// *tree is NULL for `null`.
lad_err lad_json_parse(const char *text, size_t size, json_object **tree);

/// Runs `work` with the C locale's numbers, in this thread only.
lad_err lad_in_c_locale(lad_err (*work)(void *context), void *context);

/// An integer or a real number as text that reads back to the same bits. *is_number is false for infinities and NaN.
lad_phrase lad_number_text(const char *at, lad_basic basic, bool *is_number);

/// `text` is a JSON number or, unless `is_number`, the contents of a string.
lad_err lad_number_read(const char *text, bool is_number, lad_basic basic, char *at);

/// The type of each half of a complex number.
static inline lad_basic lad_complex_part(lad_basic basic) { return (lad_basic)(basic - LAD_CFLOAT + LAD_FLOAT); }

#endif
