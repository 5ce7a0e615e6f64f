/* lad_save, lad_load and lad_file_info. Each rank opens the file by itself, and moves only contiguous bytes: a failure
 * inside one of MPI-IO's collectives would hang the other ranks, and its strided views have corrupted data. */
#include "context/private.h"
#include "exec/run.h"
#include "io/global.h"
#include "io/npy.h"
#include "io/replace.h"

#include <lading/file.h>

typedef struct {
    lad_stored stored;
    MPI_File handle;
    size_t header_size;
} npy_file;

static lad_err blame_mpi(lad_err err, const char *action) {
    return err ? lad_reword_error(LAD_ERR_FILE, "cannot %s it: %s", action, lad_last_error()->message) : LAD_OK;
}

static lad_err open_handle(npy_file *f, bool for_writing) {
    const int mode = for_writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    LAD_TRY(blame_mpi(LAD_MPI(MPI_File_open(lad_library.self, f->stored.file->name, mode, MPI_INFO_NULL, &f->handle)),
                      "open"));
    return LAD_MPI(MPI_File_set_errhandler(f->handle, MPI_ERRORS_RETURN));
}

/// Returns the first failure.
static lad_err close_handle(npy_file *f, lad_err err) {
    if (f->handle == MPI_FILE_NULL) return err;
    if (!err) return blame_mpi(LAD_MPI(MPI_File_close(&f->handle)), "close");
    MPI_File_close(&f->handle);
    return err;
}

/// Some libraries report a full disk only by the count.
static lad_err move_bytes(const npy_file *f, size_t offset, size_t size, char *bytes, bool write) {
    MPI_Status status;
    int count = 0;
    LAD_TRY(
        blame_mpi(LAD_MPI(write ? MPI_File_write_at(f->handle, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &status)
                                : MPI_File_read_at(f->handle, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &status)),
                  write ? "write" : "read"));
    MPI_Get_count(&status, MPI_BYTE, &count);
    LAD_REQUIRE((size_t)count == size, LAD_ERR_FILE,
                write ? "cannot write all of it: the disk or the quota may be full" : "cannot read all of it");
    if (write) lad_begin_write_back(f->stored.file);
    return LAD_OK;
}

static lad_err move_elements(lad_stored *s, size_t first, size_t n, char *elements, bool write) {
    const npy_file *f = (const npy_file *)s;
    return n * s->array.size != 0
               ? move_bytes(f, f->header_size + first * s->array.size, n * s->array.size, elements, write)
               : LAD_OK;
}

typedef struct {
    lad_call call;
    const char *path;
    const lad_buf *buffer;
    bool may_round;
    lad_file_details *details;
} file_call;

enum { BUFFER_ARG = 2 };

static lad_err write_header(const lad_operation *op, npy_file *f) {
    lad_any_vec header = {0};
    lad_err err = lad_print_npy(&f->stored.array, &header);
    f->header_size = header.len;
    if (!err) err = open_handle(f, true);
    if (!err && op->context->rank == 0) err = move_bytes(f, 0, header.len, header.data, true);
    lad_vec_free(&header);
    return err;
}

static lad_err save_array(lad_operation *op, const file_call *c) {
    lad_global_array array;
    lad_replacement replacement;
    LAD_TRY(lad_open_global_array(op, c->buffer, BUFFER_ARG, false, LAD_OK, &array));
    LAD_TRY(lad_begin_replacing(op, c->path, &replacement));
    npy_file f = {{lad_whole_dtype(&array), false, move_elements, &replacement.file}, MPI_FILE_NULL, 0};
    lad_err err = lad_share_error(op->context->private_comm, write_header(op, &f));
    if (!err) err = lad_write_global_array(op, &array, &f.stored);
    if (!err) err = blame_mpi(LAD_MPI(MPI_File_sync(f.handle)), "write");
    return lad_end_replacing(op, &replacement, close_handle(&f, err));
}

/// A read past the end may report the full count, so every size is compared with the file's first.
static lad_err read_header(lad_operation *op, npy_file *f, const char **header) {
    char prefix[LAD_NPY_PREFIX];
    const size_t n = lad_min_size(sizeof prefix, f->stored.file->size);
    if (n) LAD_TRY(move_bytes(f, 0, n, prefix, false));
    LAD_TRY(lad_npy_header_size(prefix, n, &f->header_size));
    LAD_REQUIRE(f->header_size <= f->stored.file->size, LAD_ERR_FORMAT, "it is cut off inside its header");
    char *bytes = lad_arena_alloc(&op->arena, f->header_size, 1);
    LAD_GOT(*header = bytes);
    return move_bytes(f, 0, f->header_size, bytes, false);
}

static lad_err parse_header(lad_operation *op, npy_file *f, const char *header) {
    LAD_TRY(lad_parse_npy(header, f->header_size, &op->arena, &f->stored));
    const size_t size = f->stored.array.size * lad_count_items(&f->stored.array);
    LAD_REQUIRE(f->header_size + size <= f->stored.file->size, LAD_ERR_FORMAT,
                "it is cut off: it has %zu bytes, but its header asks for %zu", f->stored.file->size,
                f->header_size + size);
    return LAD_OK;
}

static lad_err describe(const lad_operation *op, const lad_dtype *array, lad_file_details *out) {
    lad_file_details details = {.ndim = array->ndim};
    for (int k = 0; k < array->ndim; k++) details.shape[k] = (ptrdiff_t)array->shape[k];
    const lad_err err = lad_share_error(op->context->private_comm, lad_type_of_dtype(array, &details.type));
    if (err)
        lad_type_free(&details.type);
    else
        *out = details;
    return err;
}

static lad_err read_file(lad_operation *op, const file_call *c, npy_file *f, lad_err err) {
    const char *header = NULL;
    if (!err) err = open_handle(f, false);
    if (!err && op->context->rank == 0) err = read_header(op, f, &header);
    LAD_TRY(lad_share_bytes(op, err, &header, &f->header_size));
    err = lad_check_not_replaced(c->path, f->stored.file);
    if (!err) err = parse_header(op, f, header);
    if (c->details) {
        LAD_TRY(lad_share_error(op->context->private_comm, err));
        return describe(op, &f->stored.array, c->details);
    }
    lad_global_array array;
    LAD_TRY(lad_open_global_array(op, c->buffer, BUFFER_ARG, true, err, &array));
    return lad_read_global_array(op, &array, &f->stored, c->may_round);
}

static lad_err open_and_read(lad_operation *op, const file_call *c) {
    lad_open_file file;
    npy_file f = {{.move = move_elements, &file}, .handle = MPI_FILE_NULL};
    const lad_err err = read_file(op, c, &f, lad_open_path(c->path, false, &file));
    if (f.handle != MPI_FILE_NULL) MPI_File_close(&f.handle);
    lad_close_path(&file);
    return err;
}

static lad_err save(lad_operation *op, const lad_call *call) {
    const file_call *c = (const file_call *)call;
    LAD_TRY(lad_begin_file_call(op, call, c->path, LAD_OK));
    return lad_blame_path(save_array(op, c), c->path);
}

static lad_err load(lad_operation *op, const lad_call *call) {
    const file_call *c = (const file_call *)call;
    LAD_TRY(lad_begin_file_call(op, call, c->path, LAD_OK));
    return lad_blame_path(open_and_read(op, c), c->path);
}

lad_err lad_save(MPI_Comm comm, const char *path, const lad_buf *in, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    return lad_run_together(save, &(file_call){{LAD_CALL(comm)}, path, .buffer = in}.call);
}

lad_err lad_load(MPI_Comm comm, const char *path, const lad_buf *out, const lad_load_opts *opts) {
    LAD_OPTIONS(lad_load_opts, o, opts);
    return lad_run_together(load, &(file_call){{LAD_CALL(comm)}, path, out, .may_round = o.convert}.call);
}

lad_err lad_file_info(MPI_Comm comm, const char *path, lad_file_details *out, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    file_call c = {{LAD_CALL(comm)}, path, .details = out};
    if (!out) c.call.refusal = LAD_FAIL(LAD_ERR_ARG, "there is nowhere to put the details");
    return lad_run_together(load, &c.call);
}
