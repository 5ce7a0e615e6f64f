/* lad_h5_create, lad_h5_open and lad_h5_close. */
#include "base/warning.h"
#include "bridge/lifetime.h"
#include "context/private.h"
#include "exec/run.h"
#include "hdf5/created.h"

#include <lading/hdf5.h>

#include <stdlib.h>
#include <unistd.h>

/// HDF5 itself allows only one thread at a time.
static lad_h5_created *all_created;

lad_h5_created *lad_h5_find_created(hid_t where) {
    const hid_t file = H5Iget_file_id(where);
    lad_h5_created *c = all_created;
    while (c && c->id != file) c = c->next;
    if (file >= 0) H5Idec_ref(file);
    return c;
}

void lad_h5_spoil(const lad_operation *op, const lad_h5_created *file, lad_err err) {
    for (lad_h5_created *c = all_created; c; c = c->next) {
        if ((file && c != file) || c->spoiled) continue;
        c->spoiled = err;
        (void)snprintf(c->cause, sizeof c->cause, "%.*s", (int)sizeof c->cause - 1, lad_last_error()->message);
        if (c->leads && lad_errors_are_fatal(op->context->comm))
            (void)unlink(c->replacement.temporary); // no close will come
    }
}

static lad_err compare_with_file(lad_operation *op, hid_t where, int *likeness) {
    const char *action = "inspect the file";
    hid_t file, access;
    MPI_Comm comm;
    LAD_TRY(lad_h5_keep(&op->arena, H5Iget_file_id(where), action, &file));
    LAD_TRY(lad_h5_keep(&op->arena, H5Fget_access_plist(file), action, &access));
    *likeness = op->context->size == 1 ? MPI_IDENT : MPI_UNEQUAL;
    if (H5Pget_driver(access) != H5FD_MPIO) return LAD_OK;
    LAD_TRY(lad_h5_check(H5Pget_fapl_mpio(access, &comm, NULL), action));
    MPI_Comm_compare(comm, op->context->private_comm, likeness);
    MPI_Comm_free(&comm);
    return LAD_OK;
}

lad_err lad_h5_check_ranks(lad_operation *op, hid_t where) {
    const lad_h5_created *c = lad_h5_find_created(where);
    int likeness = MPI_IDENT;
    MPI_Group own;
    if (c && MPI_Comm_group(op->context->private_comm, &own) == MPI_SUCCESS) {
        MPI_Group_compare(c->ranks, own, &likeness);
        MPI_Group_free(&own);
    }
    lad_err err = c ? LAD_OK : compare_with_file(op, where, &likeness);
    if (!err && likeness != MPI_IDENT && likeness != MPI_CONGRUENT)
        err = LAD_FAIL(LAD_ERR_COMM,
                       "the file is not open for MPI-IO on these ranks: use lad_h5_create, or H5Pset_fapl_mpio");
    return lad_share_error(op->context->private_comm, err);
}

typedef struct {
    lad_call call;
    const char *path;
    hid_t *file;
} file_call;

static lad_err blame_format(lad_err err) {
    return err ? lad_reword_error(LAD_ERR_FORMAT, "%s", lad_last_error()->message) : LAD_OK;
}

/// HDF5 2 would store the time in the root group, so that equal checkpoints differed.
static lad_err make_lists(lad_arena *arena, const char *action, hid_t *creation, hid_t *access) {
    LAD_TRY(lad_h5_keep(arena, H5Pcreate(H5P_FILE_CREATE), action, creation));
    LAD_TRY(lad_h5_check(H5Pset_obj_track_times(*creation, false), action));
    return lad_h5_keep(arena, H5Pcreate(H5P_FILE_ACCESS), action, access);
}

/// Collective.
static lad_err open_with_hdf5(lad_operation *op, const lad_open_file *file, bool creates, lad_err failed, hid_t *out) {
    const MPI_Comm comm = op->context->private_comm;
    const char *action = creates ? "create it" : "open it as an HDF5 file";
    hid_t creation = H5I_INVALID_HID, access = H5I_INVALID_HID;
    LAD_TRY(lad_share_error(comm, failed ? failed : make_lists(&op->arena, action, &creation, &access)));
    LAD_TRY(lad_share_error(comm, lad_h5_check(H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL), action)));
    const hid_t id =
        creates ? H5Fcreate(file->name, H5F_ACC_TRUNC, creation, access) : H5Fopen(file->name, H5F_ACC_RDONLY, access);
    LAD_TRY(lad_share_error(comm, creates ? lad_h5_check(id, action) : blame_format(lad_h5_check(id, action))));
    *out = id;
    return LAD_OK;
}

/// HDF5 can hang, or crash at exit, if it cannot write its own records. So their room is taken first.
static lad_err reserve(const lad_operation *op, const lad_h5_created *c, size_t cached) {
    enum { SPARE = 16 << 10 };
    if (op->context->rank) return LAD_OK;
    const size_t end = lad_max_size((size_t)lseek(c->replacement.file.fd, 0, SEEK_END), c->settled);
    return lad_reserve_room(&c->replacement.file, c->settled, end - c->settled + cached + SPARE);
}

void lad_h5_settle(lad_h5_created *file, hid_t dataset) {
    const haddr_t start = file->leads ? H5Dget_offset(dataset) : HADDR_UNDEF;
    if (start == HADDR_UNDEF || start < file->settled) return;
    if (lad_reserve_room(&file->replacement.file, file->settled, (size_t)start - file->settled) == LAD_OK)
        file->settled = (size_t)(start + H5Dget_storage_size(dataset));
}

static void remove_unclosed(void) {
    for (const lad_h5_created *c = all_created; c; c = c->next)
        if (c->leads && unlink(c->replacement.temporary) == 0)
            lad_warn(c->site, "lad_h5_create", 0, "'%s' was not written, since lad_h5_close was never called", c->path);
}

static lad_err begin_file(lad_operation *op, const char *path, lad_h5_created *c) {
    static lad_end_hook hook = {.finalizing = remove_unclosed};
    LAD_TRY(lad_share_error(op->context->private_comm, c ? LAD_OK : LAD_ERR_NO_MEMORY));
    LAD_GOT(c);
    LAD_TRY(lad_begin_replacing(op, path, &c->replacement));
    const lad_err err = open_with_hdf5(op, &c->replacement.file, true, reserve(op, c, 0), &c->id);
    if (err) return lad_end_replacing(op, &c->replacement, err);
    memcpy(c->path, path, strlen(path) + 1);
    MPI_Comm_group(op->context->private_comm, &c->ranks);
    c->leads = op->context->rank == 0;
    c->site = op->site;
    c->next = all_created;
    all_created = c;
    lad_at_end(&hook);
    return LAD_OK;
}

static lad_err begin_opening(lad_operation *op, const file_call *c) {
    if (c->file) *c->file = H5I_INVALID_HID;
    return lad_begin_file_call(op, &c->call, c->path,
                               c->file ? LAD_OK : LAD_FAIL(LAD_ERR_ARG, "there is nowhere to put the file"));
}

static lad_err create_file(lad_operation *op, const lad_call *call) {
    const file_call *c = (const file_call *)call;
    LAD_TRY(begin_opening(op, c));
    lad_h5_created *created = lad_allocate(1, sizeof *created + strlen(c->path) + 1);
    const lad_err err = begin_file(op, c->path, created);
    if (err)
        free(created);
    else
        *c->file = created->id;
    return lad_blame_path(err, c->path);
}

/// HDF5 reads its first record before it compares any size with the file's.
static lad_err open_for_reading(const char *path, lad_open_file *file) {
    enum { LEAST_SIZE = 128 };
    LAD_TRY(lad_open_path(path, false, file));
    LAD_REQUIRE(file->size >= LEAST_SIZE, LAD_ERR_FORMAT, "it has only %zu bytes, and cannot open as an HDF5 file",
                file->size);
    return LAD_OK;
}

/// Collective.
static lad_err close_if_replaced(const lad_operation *op, const file_call *c, const lad_open_file *file) {
    const lad_err err = lad_share_error(op->context->private_comm, lad_check_not_replaced(c->path, file));
    if (!err) return LAD_OK;
    H5Fclose(*c->file);
    *c->file = H5I_INVALID_HID;
    return err;
}

static lad_err open_file(lad_operation *op, const lad_call *call) {
    const file_call *c = (const file_call *)call;
    lad_open_file file;
    LAD_TRY(begin_opening(op, c));
    lad_err err = open_for_reading(c->path, &file);
    err = open_with_hdf5(op, &file, false, err, c->file);
    if (!err) err = close_if_replaced(op, c, &file);
    lad_close_path(&file);
    return lad_blame_path(err, c->path);
}

/// A file that is given up is emptied first, which makes room on a full disk for what HDF5 still writes.
static lad_err finish_file(lad_operation *op, lad_h5_created *c) {
    const MPI_Comm comm = op->context->private_comm;
    size_t cached = 0;
    lad_err err = c->spoiled ? LAD_FAIL(c->spoiled, "it is left as it was, since a write has failed: %s", c->cause)
                             : lad_h5_check(H5Fget_mdc_size(c->id, NULL, NULL, &cached, NULL), "close it");
    err = lad_share_error(comm, err ? err : reserve(op, c, cached));
    if (err && op->context->rank == 0) (void)!ftruncate(c->replacement.file.fd, 0);
    if (err) MPI_Barrier(comm);
    const herr_t closed = H5Fclose(c->id);
    return lad_end_replacing(op, &c->replacement, err ? err : lad_h5_check(closed, "close it"));
}

static void forget(lad_h5_created *c) {
    lad_h5_created **link = &all_created;
    while (*link != c) link = &(*link)->next;
    *link = c->next;
    MPI_Group_free(&c->ranks);
    free(c);
}

static lad_err check_closable(const hid_t *file) {
    LAD_REQUIRE(file, LAD_ERR_ARG, "the file is NULL");
    if (*file < 0) return LAD_OK;
    LAD_REQUIRE(H5Iget_type(*file) == H5I_FILE, LAD_ERR_ARG, "that is no open file");
    const ssize_t open = H5Fget_obj_count(*file, H5F_OBJ_LOCAL | (H5F_OBJ_ALL & ~H5F_OBJ_FILE));
    LAD_REQUIRE(open <= 0, LAD_ERR_STATE,
                "close the file's groups, datasets and attributes first: %zd of them are open", open);
    LAD_REQUIRE(H5Iget_ref(*file) == 1, LAD_ERR_STATE, "close the handles from H5Iget_file_id first");
    return LAD_OK;
}

static lad_err close_file(lad_operation *op, const lad_call *call) {
    hid_t *file = ((const file_call *)call)->file;
    LAD_TRY(lad_begin_file_call(op, call, file && *file < 0 ? "no file" : "a file", check_closable(file)));
    if (!file || *file < 0) return LAD_OK;
    lad_h5_created *created = lad_h5_find_created(*file);
    if (created) LAD_TRY(lad_h5_check_ranks(op, *file));
    const lad_err err =
        created ? lad_blame_path(finish_file(op, created), created->path)
                : lad_share_error(op->context->private_comm, lad_h5_check(H5Fclose(*file), "close the file"));
    if (created) forget(created);
    *file = H5I_INVALID_HID;
    return err;
}

lad_err lad_h5_create(MPI_Comm comm, const char *path, hid_t *file, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    return lad_h5_run(create_file, &(file_call){{LAD_CALL(comm)}, path, file}.call);
}

lad_err lad_h5_open(MPI_Comm comm, const char *path, hid_t *file, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    return lad_h5_run(open_file, &(file_call){{LAD_CALL(comm)}, path, file}.call);
}

lad_err lad_h5_close(MPI_Comm comm, hid_t *file, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    return lad_h5_run(close_file, &(file_call){{LAD_CALL(comm)}, NULL, file}.call);
}
