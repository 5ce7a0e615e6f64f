#include "hdf5/handles.h"

#include "exec/run.h"

/// The innermost entry names the cause, and the others the way to it.
static herr_t note_cause(unsigned depth, const H5E_error2_t *entry, void *cause) {
    if (depth == 0) *(lad_phrase *)cause = lad_phrase_of("%.*s", (int)strcspn(entry->desc, "\n"), entry->desc);
    return 0;
}

lad_err lad_h5_check(int64_t result, const char *action) {
    if (result >= 0) return LAD_OK;
    lad_phrase cause = {"no reason"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &cause);
    return LAD_FAIL(LAD_ERR_FILE, "cannot %s: HDF5 reports: %s", action, cause.text);
}

static void close_kept(void *id) { H5Idec_ref(*(const hid_t *)id); }

lad_err lad_h5_keep(lad_arena *arena, hid_t id, const char *action, hid_t *out) {
    LAD_TRY(lad_h5_check(*out = id, action));
    hid_t *kept = lad_arena_alloc(arena, 1, sizeof *kept);
    if (!kept) close_kept(&id);
    LAD_GOT(kept);
    *kept = id;
    return lad_arena_defer(arena, close_kept, kept);
}

lad_err lad_h5_run(lad_err (*step)(lad_operation *op, const lad_call *call), const lad_call *call) {
    lad_err err;
    H5E_BEGIN_TRY { err = lad_run_together(step, call); }
    H5E_END_TRY
    return err;
}
