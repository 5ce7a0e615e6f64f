/* From the dataloop to a lad_device_layout, which is flat and has its lists where the device can read them. */
#ifndef LAD_PACK_LAYOUT_H
#define LAD_PACK_LAYOUT_H

#include "view/data.h"

/// What the layouts of one launch point to, before it is copied to the device. It starts with the stray flag.
/// Until lad_layout_place, a layout's pointers into it are offsets. Valid when zeroed; free `bytes`.
typedef struct {
    lad_any_vec bytes;
    bool has_device_list; ///< so the flag may be set
} lad_tables;

/// The layout of all of a device view, without a place for its packed form.
lad_err lad_layout_of(const lad_data *data, lad_tables *tables, lad_device_layout *out);

/// Completes it, given the tables' address on the device, and a range of the packed form.
void lad_layout_place(lad_device_layout *layout, const lad_data *data, char *tables, size_t first, size_t size,
                      char *packed);

#endif
