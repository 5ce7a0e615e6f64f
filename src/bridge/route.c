#include "bridge/route.h"

#include "base/settings.h"
#include "bridge/faults.h"
#include "pack/engine.h"

/// Some libraries overlap their packing with the transfer. That outweighs their slower loops where the runs are long,
/// or where any loop waits for memory, since they lie far apart or outgrow the cache. The limits are from
/// bench/transfers.c.
static bool datatype_is_faster(const lad_data *data) {
    enum { FEW = 8, UNCACHED = 4 << 20 };
    if (data->size < 16 << 10 || (data->is_list && data->nmembers > FEW)) return false;
    const lad_runs runs = lad_engine_runs(data);
#if defined(OPEN_MPI)
    const bool quick_loops = OMPI_MAJOR_VERSION >= 5;
    if (runs.length >= 16 && data->size >= UNCACHED) return true;
    if (!data->basic) return false;
    if (runs.length >= 40) return true;
    if (runs.transposes) return quick_loops && runs.length >= 16;
    if (runs.length == 2 || runs.length == 4)
        return quick_loops && data->size >= (runs.length == 2 && runs.step > 2 ? 64 << 10 : UNCACHED);
    return runs.length >= 8 && runs.step >= 64 && (quick_loops || data->size >= UNCACHED);
#elif defined(MPICH) && MPICH_NUMVERSION < 50000000
    return data->basic && runs.length >= 512 && !data->is_list;
#else
    (void)runs;
    return false;
#endif
}

bool lad_needs_datatype(const lad_data *data) {
    return data->size && !data->on_device && data->basic == LAD_MIXED && !lad_packs_plainly;
}

bool lad_prefers_datatype(const lad_data *data) {
    if (!data->size || data->on_device) return false;
    if (lad_needs_datatype(data)) return true;
    if (lad_has_wide_numbers(data)) return false;
    if (lad_settings.transfer != LAD_TRANSFER_AUTO)
        return lad_settings.transfer == LAD_TRANSFER_DATATYPE && !(data->dense && data->basic);
    return !data->dense && datatype_is_faster(data);
}
