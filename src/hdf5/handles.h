/* HDF5's handles and failures, in Lading's terms. */
#ifndef LAD_HDF5_HANDLES_H
#define LAD_HDF5_HANDLES_H

#include "exec/operation.h"

#include <hdf5.h>

/// LAD_ERR_FILE with HDF5's own reason if the result of one of its calls is negative: "cannot read it: ...".
lad_err lad_h5_check(int64_t result, const char *action);

/// The same for a new handle, which the arena then closes.
lad_err lad_h5_keep(lad_arena *arena, hid_t id, const char *action, hid_t *out);

/// lad_run_together, while HDF5 prints nothing.
lad_err lad_h5_run(lad_err (*step)(lad_operation *op, const lad_call *call), const lad_call *call);

#endif
