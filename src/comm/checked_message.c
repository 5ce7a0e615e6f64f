/* Checked messages. Each is received whole into a temporary, and its record is read before the buffer is touched. */
#include "comm/checked.h"
#include "comm/p2p.h"
#include "view/fit.h"

#include <stdlib.h>

lad_err lad_checked_input(lad_task *task, lad_wire *wire) {
    const size_t size = lad_checked_size(task->in.data.size);
    char *message = lad_arena_alloc(&task->arena, size, 1);
    LAD_GOT(message);
    LAD_TRY(lad_check_record_write(message, &task->in.data));
    return lad_wire_message(&task->arena, message, size, LAD_MIXED, wire);
}

static lad_err mismatch(const lad_task *task, const lad_check_record *record) {
    const lad_data *out = &task->out.data;
    const lad_phrase expected = task->out.is_object ? lad_phrase_of("an object")
                                : out->vec          ? lad_phrase_of("%s", lad_element_name(out))
                                                    : lad_amount(out, out->size);
    return LAD_FAIL(LAD_ERR_TYPE, "%s expects %s, but rank %d sent %s at %s", LAD_NAME(out), expected.text,
                    task->status.source, lad_label_amount(&record->label, record->size).text,
                    lad_label_place(&record->label).text);
}

static lad_err open_message(lad_task *task, int source, int tag, char *message, size_t size) {
    lad_side *out = &task->out;
    lad_check_record record;
    const bool has_record = lad_check_record_read(message, size, &record);
    task->status.source = source;
    task->status.tag = tag;
    task->status.bytes = task->arrived = has_record ? (size_t)record.size : size;
    out->wire = has_record ? message + sizeof record : message;
    out->staged = true;
    if (has_record && !lad_check_record_suits(&record, &out->data)) return mismatch(task, &record);
    if (out->data.vec && !task->call.async) return lad_fit_vector(&out->data, task->arrived, task->call.resize, false);
    if (out->data.vec && task->arrived <= out->data.size) return LAD_OK;
    const lad_err err = lad_check_message_size(task);
    return err && has_record
               ? LAD_FAIL(err, "%s (sent at %s)", lad_last_error()->message, lad_label_place(&record.label).text)
               : err;
}

lad_err lad_checked_arrival(lad_task *task) {
    const lad_unexpected_message *unexpected = task->checks.unexpected;
    if (unexpected)
        return open_message(task, unexpected->source, unexpected->tag, task->checks.unexpected->bytes,
                            unexpected->size);
    return open_message(task, task->status.source, task->status.tag, task->out.wire, task->arrived);
}

lad_err lad_checked_output(lad_task *task, lad_wire *wire) {
    // The margin lets a message that is somewhat too long arrive, and say where it is from.
    const size_t room = lad_checked_size(task->out.data.size + lad_min_size(task->out.data.size, 1 << 16));
    LAD_GOT(task->out.wire = lad_arena_alloc(&task->arena, room, 1));
    return lad_wire_message(&task->arena, task->out.wire, room, LAD_MIXED, wire);
}

static lad_err watch(const lad_task *task, lad_watchdog *watchdog) {
    const lad_call *call = &task->call;
    return lad_watchdog_expired(watchdog)
               ? lad_watchdog_report(call->comm, call->site, call->name, lad_awaited_message(call).text)
               : LAD_OK;
}

lad_err lad_checked_receive(lad_task *task) {
    const lad_call *call = &task->call;
    lad_check_state *state = task->checks.state;
    lad_unexpected_message *unexpected;
    LAD_TRY(lad_take_message(state, call->from, call->recv_tag, !call->async, &unexpected));
    if (!unexpected && call->async) return LAD_OK;
    if (call->arrived) task->out.used = *call->arrived = unexpected != NULL;
    if (!unexpected && call->arrived) return LAD_OK;
    for (lad_watchdog watchdog = {0}; !unexpected;) {
        LAD_TRY(watch(task, &watchdog));
        LAD_TRY(lad_take_message(state, call->from, call->recv_tag, true, &unexpected));
    }
    LAD_TRY(lad_arena_defer(&task->arena, free, unexpected));
    if (!call->async)
        return open_message(task, unexpected->source, unexpected->tag, unexpected->bytes, unexpected->size);
    task->checks.unexpected = unexpected; // as for a message that is matched later, the wait opens it
    return LAD_OK;
}

lad_err lad_checked_probe(lad_task *task) {
    const lad_call *call = &task->call;
    lad_check_state *state = task->checks.state;
    bool found = false;
    for (lad_watchdog watchdog = {0}; !found;) {
        LAD_TRY(watch(task, &watchdog));
        LAD_TRY(lad_peek_message(state, call->from, call->recv_tag, &found, &task->received, &task->status.bytes));
    }
    task->status.source = task->received.MPI_SOURCE;
    task->status.tag = task->received.MPI_TAG;
    return LAD_OK;
}
