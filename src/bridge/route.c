#include "bridge/route.h"

#include "base/settings.h"
#include "bridge/faults.h"
#include "pack/engine.h"

/// A datatype saves a copy, which outweighs the library's slower loops where the runs are long. Some libraries also
/// overlap their packing with the peer's unpacking. That wins wherever any loop waits for memory, but only `one_way`:
/// in an exchange both ranks are busy as it is. The limits are from bench/transfers.c. Where the winner depends on the
/// CPU, or on how far apart the cores are, they choose the way that loses less.
static bool datatype_is_faster(const lad_data *data, bool one_way) {
    enum { UNCACHED = 4 << 20 };
    if (data->size < 16 << 10 || lad_has_many_members(data)) return false;
    const lad_runs runs = lad_engine_runs(data);
    const bool uncached = data->size >= UNCACHED, long_runs = data->basic && runs.length >= 512;
    if (LAD_ON_MPICH) return LAD_MPICH_VERSION < 500 && one_way && long_runs && !data->is_list;
    if (!LAD_ON_OPEN_MPI) return false;

    const bool quick_loops = LAD_OPEN_MPI_VERSION >= 5 && data->basic;
    const bool sparse = data->basic && !runs.transposes && runs.length >= 8 && runs.step >= 64;
    if (long_runs || (quick_loops && sparse)) return true;
    if (!one_way) return false;
    if (data->basic && runs.length >= 40) return true;
    if (runs.transposes) return quick_loops && runs.length >= 16;
    if (runs.length == 2 && runs.step > 2) return quick_loops && data->size >= 64 << 10;
    return uncached && (sparse || runs.length >= 16 || (quick_loops && (runs.length == 2 || runs.length == 4)));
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
