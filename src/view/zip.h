/* A zip is a list whose packed form takes one row of each member in turn. Its element is such a row of all. */
#ifndef LAD_VIEW_ZIP_H
#define LAD_VIEW_ZIP_H

#include "view/data.h"

#define LAD_NO_DEVICE_ZIPS "a zip cannot be on a device: move each array by itself, or join them"

/// Member i as it is to be opened, with the zip's lad_on and lad_pick round it.
lad_buf lad_zip_member(const lad_buf *zip, size_t i);

/// Once the members are open: checks that they have the same rows, and makes the element.
lad_err lad_finish_zip(lad_data *zip, const lad_buf *b, lad_arena *arena);

/// Works out its sizes again, after those of the members have changed.
lad_err lad_measure_zip(lad_data *zip);

/// The packed bytes of one row of member i. The zip is not empty.
static inline size_t lad_row_size(const lad_data *zip, size_t i) { return zip->members[i].size / zip->count; }

#endif
