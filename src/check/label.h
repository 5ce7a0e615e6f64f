/* What one rank tells another about a buffer and its call, in a form that is cheap to make. */
#ifndef LAD_CHECK_LABEL_H
#define LAD_CHECK_LABEL_H

#include "view/data.h"

typedef struct {
    uint64_t item; ///< packed bytes of an element; 0 if the data has no type to speak of
    int32_t line;
    char element[28], file[40];
} lad_label;

/// `data` may be NULL.
void lad_label_make(lad_label *label, const char *site, const lad_data *data);

/// "io.c:41"
lad_phrase lad_label_place(const lad_label *label);

/// "100 int"
lad_phrase lad_label_amount(const lad_label *label, uint64_t bytes);

#endif
