/* Packing a zip: each member's rows go to their own columns of the packed form. */
#ifndef LAD_PACK_ROWS_H
#define LAD_PACK_ROWS_H

#include "view/zip.h"

typedef struct lad_zip_move lad_zip_move;

struct lad_zip_move {
    const lad_data *zip;
    const struct lad_pack_plan *plan;
    bool unpack;
    /// Moves a range of one member's own packed form.
    void (*move_member)(const lad_zip_move *z, size_t i, size_t offset, size_t size, char *packed);
};

void lad_move_rows(const lad_zip_move *z, size_t offset, size_t size, char *packed);

#endif
