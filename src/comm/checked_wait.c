/* Waiting for a checked task, and what is checked between its start and its end. */
#include "comm/checked.h"
#include "comm/p2p.h"
#include "pack/engine.h"
#include "view/overlap.h"

#include <string.h>

/// A hash of the bytes that the task sends.
static uint64_t input_hash(const lad_side *in) {
    uint64_t hash = 0, words[512];
    for (size_t i = 0; i < lad_max_size(in->blocks.n, 1); i++) {
        const size_t start = in->blocks.n ? in->blocks.offset[i] : 0,
                     size = in->blocks.n ? in->blocks.size[i] : in->data.size;
        for (size_t at = 0; at < size; at += sizeof words) {
            const size_t take = lad_min_size(sizeof words, size - at), n = (take + 7) / 8;
            words[n - 1] = 0;
            lad_engine_pack(&in->data, start + at, take, words);
            for (size_t k = 0; k < n; k++) hash = ((hash << 29 | hash >> 35) ^ words[k]) * UINT64_C(0x9E3779B97F4A7C15);
        }
    }
    return hash;
}

void lad_checked_adopt(lad_task *task) {
    const lad_call *call = &task->call;
    const lad_side *in = &task->in, *out = &task->out;
    const bool fills = out->used && (task->collective || call->from != MPI_PROC_NULL),
               sends = in->used && (task->collective || call->to != MPI_PROC_NULL);
    task->checks.entry = (lad_open_entry){.site = call->site,
                                          .call = call->name,
                                          .neglect = "was never waited for",
                                          .filling = fills && !out->blocks.n ? &out->data : NULL};
    lad_open_list_add(&task->checks.entry);
    task->checks.watches_input = sends && !in->data.on_device && !(out->used && lad_same_place(&in->data, &out->data));
    if (task->checks.watches_input) task->checks.input_hash = input_hash(in);
}

/// MPI may still use the memory of a task that is given up, so that is never freed.
static void abandon(lad_task *task, lad_err err) {
    task->deferred = err;
    task->abandoned = task->completed < task->posts.count;
    if (task->abandoned && task->awaits_match) MPI_Cancel(&task->posts.requests[task->posts.count - 1]);
}

bool lad_checked_poll(lad_task *task) {
    if (task->checks.agreement) {
        bool done;
        const lad_err err = lad_agreement_test(task->checks.agreement, &done);
        if (!done) return false;
        lad_agreement_free(task->checks.agreement);
        task->checks.agreement = NULL;
        if (err) {
            abandon(task, err);
            return true;
        }
    }
    for (int done = 1; done && task->completed < task->posts.count;) {
        MPI_Status status;
        lad_guard = LAD_INSIDE;
        const int code = lad_mpi_code(MPI_Test(&task->posts.requests[task->completed], &done, &status));
        if (done || code) lad_task_advance(task, code, &status);
        lad_guard = LAD_OUTSIDE;
    }
    return task->completed == task->posts.count;
}

static lad_phrase awaited(const lad_task *task) {
    const lad_call *call = &task->call;
    if (task->checks.agreement) return lad_agreement_missing(task->checks.agreement);
    if (task->collective) return lad_phrase_of("the other ranks");
    if (task->awaits_match && task->completed + 1 == task->posts.count) return lad_awaited_message(call);
    return lad_phrase_of("rank %d to receive tag %d", call->to, call->send_tag);
}

bool lad_checked_give_up(lad_task *task, lad_watchdog *watchdog) {
    const lad_call *call = &task->call;
    const bool has_timed_out = task->deferred == LAD_ERR_TIMEOUT; // in its receive, so the send is not waited for
    const lad_err err = has_timed_out ? task->deferred
                        : lad_watchdog_expired(watchdog)
                            ? lad_watchdog_report(call->comm, call->site, call->name, awaited(task).text)
                            : LAD_OK;
    if (err) abandon(task, err);
    return err != LAD_OK;
}

lad_err lad_checked_finish(lad_task *task) {
    lad_open_list_remove(&task->checks.entry);
    lad_agreement_free(task->checks.agreement);
    const lad_side *in = &task->in;
    if (!task->checks.watches_input || task->deferred) return LAD_OK;
    LAD_REQUIRE((!in->data.vec || in->data.vec->data == in->data.base) && input_hash(in) == task->checks.input_hash,
                LAD_ERR_BUFFER, "%s was changed before its wait", LAD_NAME(&in->data));
    return LAD_OK;
}
