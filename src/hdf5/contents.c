/* lad_h5_write and lad_h5_read: arrays, and objects as one string of JSON. */
#include "context/private.h"
#include "exec/run.h"
#include "hdf5/created.h"
#include "hdf5/dataset.h"
#include "hdf5/datatypes.h"
#include "io/global.h"
#include "object/object.h"

#include <lading/hdf5.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    lad_call call;
    hid_t where;
    const char *name;
    const lad_buf *buffer;
    bool may_round;
} dataset_call;

enum { BUFFER_ARG = 3 };

static lad_err write_array(lad_operation *op, const dataset_call *c, lad_h5_dataset *d) {
    lad_global_array array;
    LAD_TRY(lad_open_global_array(op, c->buffer, BUFFER_ARG, false, LAD_OK, &array));
    d->stored.array = lad_whole_dtype(&array);
    LAD_TRY(lad_share_error(op->context->private_comm, lad_h5_type_of(&array.element, &op->arena, &d->type)));
    LAD_TRY(lad_h5_create_dataset(op, c->where, c->name, d));
    return lad_write_global_array(op, &array, &d->stored);
}

static lad_err read_array(lad_operation *op, const dataset_call *c) {
    lad_h5_dataset d;
    lad_global_array array;
    LAD_TRY(lad_open_global_array(op, c->buffer, BUFFER_ARG, true,
                                  lad_h5_open_dataset(&op->arena, c->where, c->name, &d), &array));
    return lad_read_global_array(op, &array, &d.stored, c->may_round);
}

static lad_err open_json(const lad_operation *op, const dataset_call *c, bool write, lad_graph *graph) {
    LAD_TRY(lad_graph_open(graph, c->buffer, write, (lad_arg){op->site, BUFFER_ARG}));
    graph->options |= LAD_OBJECT_JSON;
    return LAD_OK;
}

static lad_err encode(lad_operation *op, const dataset_call *c, const char **text, size_t *size) {
    lad_graph graph;
    lad_any_vec bytes = {0};
    LAD_TRY(open_json(op, c, false, &graph));
    const lad_err err = lad_graph_encode(&graph, &bytes, 0, size);
    *text = bytes.data;
    LAD_TRY(lad_arena_defer(&op->arena, free, bytes.data));
    return err;
}

static lad_err utf8_type(lad_arena *arena, lad_h5_dataset *d) {
    LAD_TRY(lad_h5_type_of(&d->stored.array, arena, &d->type));
    return lad_h5_check(H5Tset_cset(d->type, H5T_CSET_UTF8), "create it");
}

/// Its length is fixed, since parallel HDF5 writes no other string.
static lad_err write_object(lad_operation *op, const dataset_call *c, lad_h5_dataset *d) {
    const bool leads = op->context->rank == 0;
    const char *text = NULL;
    d->stored.array.basic = LAD_CHAR;
    LAD_TRY(lad_share_bytes(op, leads ? encode(op, c, &text, &d->stored.array.size) : LAD_OK, &text,
                            &d->stored.array.size));
    LAD_TRY(lad_share_error(op->context->private_comm, utf8_type(&op->arena, d)));
    LAD_TRY(lad_h5_create_dataset(op, c->where, c->name, d));
    return lad_share_error(op->context->private_comm,
                           leads ? d->stored.move(&d->stored, 0, 1, lad_address(text, 0), true) : LAD_OK);
}

static void free_string(void *string) { H5free_memory(string); }

/// As h5py stores a str.
static lad_err read_variable_text(lad_arena *arena, const lad_h5_dataset *d, char **text) {
    hid_t type;
    LAD_TRY(lad_h5_keep(arena, H5Dget_type(d->id), "read it", &type));
    LAD_REQUIRE(H5Tis_variable_str(type) > 0, LAD_ERR_TYPE, "it holds %s, but an object is a string of JSON",
                lad_dtype_name(&d->stored.array));
    LAD_TRY(lad_h5_check(H5Dread(d->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (void *)text), "read it"));
    return lad_arena_defer(arena, free_string, *text);
}

static lad_err read_text(lad_arena *arena, lad_h5_dataset *d, char **text, size_t *size) {
    const lad_dtype *array = &d->stored.array;
    LAD_REQUIRE(lad_count_items(array) == 1, LAD_ERR_SIZE, "it has %zu elements, but an object is one string of JSON",
                lad_count_items(array));
    if (array->basic == LAD_CHAR) LAD_GOT(*text = lad_arena_zeroed(arena, array->size + 1, 1));
    LAD_TRY(array->basic == LAD_CHAR ? d->stored.move(&d->stored, 0, 1, *text, false)
                                     : read_variable_text(arena, d, text));
    *size = *text ? strlen(*text) : 0;
    return LAD_OK;
}

static lad_err read_object(lad_operation *op, const dataset_call *c) {
    lad_graph graph;
    char *own = NULL;
    size_t size = 0;
    lad_h5_dataset d;
    // All ranks open it, since HDF5 follows a link to another file collectively.
    lad_err err = lad_h5_open_dataset(&op->arena, c->where, c->name, &d);
    if (!err) err = open_json(op, c, true, &graph);
    if (!err && op->context->rank == 0) err = read_text(&op->arena, &d, &own, &size);
    const char *text = own;
    LAD_TRY(lad_share_bytes(op, err, &text, &size));
    return lad_share_error(op->context->private_comm, lad_graph_decode(&graph, text, size));
}

static bool is_a_place(hid_t where) { return H5Iget_type(where) == H5I_FILE || H5Iget_type(where) == H5I_GROUP; }

static lad_err begin(lad_operation *op, const dataset_call *c) {
    LAD_TRY(lad_begin_file_call(
        op, &c->call, c->name, is_a_place(c->where) ? LAD_OK : LAD_FAIL(LAD_ERR_ARG, "that is no open file or group")));
    const bool is_object = lad_is_object(c->buffer);
    const lad_claim claim = {is_object, LAD_ERR_MISMATCH, lad_phrase_of("has an %s", is_object ? "object" : "array")};
    return lad_compare_ranks(op->context->private_comm, LAD_OK, &claim, 1);
}

static lad_err blame_dataset(lad_err err, const dataset_call *c) {
    if (!err) return LAD_OK;
    char path[PATH_MAX] = "";
    const lad_h5_created *created = lad_h5_find_created(c->where);
    H5Fget_name(c->where, path, sizeof path);
    lad_blame_path(err, c->name);
    return created || !lad_is_alias_path(path) ? lad_blame_path(err, created ? created->path : path) : err;
}

static lad_err write_dataset(lad_operation *op, const dataset_call *c, lad_h5_created *created) {
    lad_h5_dataset d = {.stored.file = created ? &created->replacement.file : NULL};
    LAD_TRY(begin(op, c));
    LAD_TRY(lad_h5_check_ranks(op, c->where));
    const lad_err err = lad_is_object(c->buffer) ? write_object(op, c, &d) : write_array(op, c, &d);
    // That also gives back its room, without which HDF5 may be unable to close the file.
    if (err && d.id > 0) H5Ldelete(c->where, c->name, H5P_DEFAULT);
    if (!err && created) lad_h5_settle(created, d.id);
    return blame_dataset(err, c);
}

/// A checkpoint that lacks a part must not replace a whole one.
static lad_err write_or_spoil(lad_operation *op, const lad_call *call) {
    const dataset_call *c = (const dataset_call *)call;
    lad_h5_created *created = lad_h5_find_created(c->where);
    const lad_err err = write_dataset(op, c, created);
    if (err && (created || !is_a_place(c->where))) lad_h5_spoil(op, created, err);
    return err;
}

static lad_err read_dataset(lad_operation *op, const lad_call *call) {
    const dataset_call *c = (const dataset_call *)call;
    LAD_TRY(begin(op, c));
    return blame_dataset(lad_is_object(c->buffer) ? read_object(op, c) : read_array(op, c), c);
}

lad_err lad_h5_write(MPI_Comm comm, hid_t where, const char *name, const lad_buf *in, const lad_file_opts *opts) {
    LAD_OPTIONS(lad_file_opts, o, opts);
    return lad_h5_run(write_or_spoil, &(dataset_call){{LAD_CALL(comm)}, where, name, in, false}.call);
}

lad_err lad_h5_read(MPI_Comm comm, hid_t where, const char *name, const lad_buf *out, const lad_load_opts *opts) {
    LAD_OPTIONS(lad_load_opts, o, opts);
    return lad_h5_run(read_dataset, &(dataset_call){{LAD_CALL(comm)}, where, name, out, o.convert}.call);
}
