/* lad_explain: the way that a buffer takes. */
#include "bridge/gpu.h"
#include "bridge/lifetime.h"
#include "bridge/route.h"
#include "pack/engine.h"

#include <lading/p2p.h>

static void explain_device(lad_text *text, const lad_data *data) {
    const bool direct = lad_mpi_takes_device(data);
    lad_print(text, "%s on %s device %d, ", data->contiguous ? "contiguous" : "packed", data->space->name,
              data->queue.device);
    lad_print(text, direct ? "where MPI takes it" : "and copied through pinned memory of the host");
}

static void explain(lad_text *text, const lad_data *data) {
    lad_print(text, "%s, %zu bytes: ", lad_amount(data, data->size).text, data->size);
    if (data->on_device) {
        explain_device(text, data);
        return;
    }
    const bool by_datatype = lad_prefers_datatype(data, true) || lad_must_send_datatype(data);
    if (data->dense && !by_datatype) {
        lad_print(text, "contiguous, so MPI takes it where it lies");
        return;
    }
    if (by_datatype) lad_print(text, "a send uses an MPI datatype; in collectives and plans it is ");
    lad_print(text, "packed by the %s kernel and unpacked by the %s kernel", lad_engine_kernel(data, false),
              lad_engine_kernel(data, true));
}

const char *lad_explain(const lad_buf *b) {
    static _Thread_local char buffer[320];
    lad_text text = lad_text_in(buffer, sizeof buffer);
    lad_arena arena;
    lad_arena_init(&arena);
    lad_data data;
    if (lad_library_ready() || lad_engine_open(&data, b, LAD_READ | LAD_WITH_PARTS, (lad_arg){NULL, 0}, &arena))
        lad_print(&text, "%s", lad_last_error()->message);
    else
        explain(&text, &data);
    lad_arena_free(&arena);
    return buffer;
}
