#include "bridge/route.h"

#include "base/settings.h"
#include "bridge/faults.h"
#include "pack/engine.h"

/// A datatype saves a copy, which outweighs the library's slower loops where the runs are long. Some libraries also
/// overlap their packing with the peer's unpacking. That wins wherever any loop waits for memory, but only `one_way`:
/// in an exchange both ranks are busy as it is. The limits are from bench/transfers.c.
static bool datatype_is_faster(const lad_data *data, bool one_way) {
    enum { FEW = 8, UNCACHED = 4 << 20 };
    if (data->size < 16 << 10 || (data->is_list && data->nmembers > FEW)) return false;
    const lad_runs runs = lad_engine_runs(data);
    const bool uncached = data->size >= UNCACHED;
    if (LAD_ON_MPICH)
        return data->basic && runs.length >= 512 && !runs.differ && !data->is_list &&
               (uncached || (one_way && LAD_MPICH_VERSION < 500));
    if (!LAD_ON_OPEN_MPI) return false;
    const bool quick_loops = LAD_OPEN_MPI_VERSION >= 5;
    if (runs.differ) return one_way && uncached && runs.length >= 8;
    if (runs.length >= 40 && data->basic) return true;
    if (runs.transposes) return one_way && runs.length >= 16 && (uncached || (quick_loops && data->basic));
    if (uncached && runs.length >= 16) return true;
    if (!data->basic) return false;
    if (runs.length >= 2 && runs.length <= 4)
        return quick_loops && (uncached || (runs.length == 2 && runs.step > 2 && data->size >= 64 << 10));
    return runs.length >= 8 && runs.step >= 64 && (quick_loops || (one_way && uncached));
}

bool lad_needs_datatype(const lad_data *data) {
    return data->size && !data->on_device && data->basic == LAD_MIXED && !lad_packs_plainly;
}

bool lad_prefers_datatype(const lad_data *data, bool one_way) {
    if (!data->size || data->on_device) return false;
    if (lad_needs_datatype(data)) return true;
    if (lad_has_wide_numbers(data)) return false;
    if (lad_settings.transfer != LAD_TRANSFER_AUTO)
        return lad_settings.transfer == LAD_TRANSFER_DATATYPE && !(data->dense && data->basic);
    return !data->dense && datatype_is_faster(data, one_way);
}
