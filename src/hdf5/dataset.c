/* Each rank moves contiguous pieces by itself, for the reasons that io/files.c gives. */
#include "hdf5/dataset.h"

#include "context/private.h"
#include "hdf5/datatypes.h"

/// The largest box that starts at a position, is contiguous, and has at most n elements. Returns their number.
static size_t next_box(const lad_dtype *array, size_t position, size_t n, hsize_t *start, hsize_t *count) {
    size_t elements = 1;
    bool whole = true; // on the later axes
    for (int k = array->ndim; k-- > 0; position /= array->shape[k]) {
        start[k] = position % array->shape[k];
        count[k] = whole ? lad_min_size(array->shape[k] - (size_t)start[k], n / elements) : 1;
        elements *= (size_t)count[k];
        whole &= count[k] == array->shape[k];
    }
    return elements;
}

static lad_err move_box(const lad_h5_dataset *d, const hsize_t *start, const hsize_t *count, char *elements,
                        bool write) {
    const int ndim = d->stored.array.ndim;
    const char *action = write ? "write it, and the disk or the quota may be full" : "read it";
    if (ndim) LAD_TRY(lad_h5_check(H5Sselect_hyperslab(d->space, H5S_SELECT_SET, start, NULL, count, NULL), action));
    const hid_t memory = H5Screate_simple(ndim, count, NULL);
    LAD_TRY(lad_h5_check(memory, action));
    const lad_err err = lad_h5_check(write ? H5Dwrite(d->id, d->type, memory, d->space, H5P_DEFAULT, elements)
                                           : H5Dread(d->id, d->type, memory, d->space, H5P_DEFAULT, elements),
                                     action);
    H5Sclose(memory);
    return err;
}

static lad_err move_elements(lad_stored *s, size_t first, size_t n, char *elements, bool write) {
    const lad_h5_dataset *d = (const lad_h5_dataset *)s;
    hsize_t start[LAD_MAX_AXES], count[LAD_MAX_AXES];
    for (size_t done = 0, some; done < n; done += some) {
        some = next_box(&s->array, first + done, n - done, start, count);
        LAD_TRY(move_box(d, start, count, elements + done * s->array.size, write));
    }
    if (s->file) lad_begin_write_back(s->file);
    return LAD_OK;
}

/// Every element is written once, and the file's bytes do not depend on the time.
static lad_err prepare_creation(lad_arena *arena, lad_h5_dataset *d, hid_t *link, hid_t *creation) {
    const char *action = "create it";
    hsize_t shape[LAD_MAX_AXES];
    for (int k = 0; k < d->stored.array.ndim; k++) shape[k] = d->stored.array.shape[k];
    LAD_TRY(lad_h5_keep(arena, H5Screate_simple(d->stored.array.ndim, shape, NULL), action, &d->space));
    LAD_TRY(lad_h5_keep(arena, H5Pcreate(H5P_LINK_CREATE), action, link));
    LAD_TRY(lad_h5_check(H5Pset_create_intermediate_group(*link, 1), action));
    LAD_TRY(lad_h5_check(H5Pset_char_encoding(*link, H5T_CSET_UTF8), action));
    LAD_TRY(lad_h5_keep(arena, H5Pcreate(H5P_DATASET_CREATE), action, creation));
    LAD_TRY(lad_h5_check(H5Pset_fill_time(*creation, H5D_FILL_TIME_NEVER), action));
    return lad_h5_check(H5Pset_obj_track_times(*creation, false), action);
}

lad_err lad_h5_create_dataset(lad_operation *op, hid_t where, const char *name, lad_h5_dataset *d) {
    const MPI_Comm comm = op->context->private_comm;
    hid_t link = H5I_INVALID_HID, creation = H5I_INVALID_HID;
    d->stored.move = move_elements;
    LAD_TRY(lad_share_error(comm, H5Lexists(where, name, H5P_DEFAULT) > 0
                                      ? LAD_FAIL(LAD_ERR_FILE, "the file has that name already")
                                      : prepare_creation(&op->arena, d, &link, &creation)));
    return lad_share_error(comm, lad_h5_keep(&op->arena,
                                             H5Dcreate2(where, name, d->type, d->space, link, creation, H5P_DEFAULT),
                                             "create it", &d->id));
}

/// So that a read cannot fail for it half way.
static lad_err check_filters(lad_arena *arena, hid_t dataset) {
    hid_t creation;
    LAD_TRY(lad_h5_keep(arena, H5Dget_create_plist(dataset), "open it", &creation));
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, &(size_t){0}, NULL, sizeof name, name, NULL);
        LAD_REQUIRE(H5Zfilter_avail(filter) > 0, LAD_ERR_UNSUPPORTED,
                    "it needs the filter '%s', which this HDF5 lacks: write it with gzip, or set HDF5_PLUGIN_PATH",
                    name);
    }
    return LAD_OK;
}

static lad_err read_shape(hid_t space, lad_dtype *array) {
    hsize_t shape[H5S_MAX_RANK];
    LAD_REQUIRE(H5Sget_simple_extent_type(space) != H5S_NULL, LAD_ERR_SIZE, "it has a type, but no shape and no data");
    const int ndim = H5Sget_simple_extent_dims(space, shape, NULL);
    LAD_TRY(lad_h5_check(ndim, "open it"));
    for (int k = 0; k < ndim; k++) LAD_TRY(lad_add_axis(array, (size_t)shape[k]));
    return lad_measure_field(array, &(size_t){0});
}

lad_err lad_h5_open_dataset(lad_arena *arena, hid_t where, const char *name, lad_h5_dataset *d) {
    enum { CACHED_BYTES = 32 << 20, CACHE_SLOTS = 10007 }; // a piece takes only some rows of each chunk
    const char *action = "open it";
    hid_t access, stored;
    *d = (lad_h5_dataset){.stored.move = move_elements};
    LAD_REQUIRE(H5Lexists(where, name, H5P_DEFAULT) > 0, LAD_ERR_FILE, "the file has no such dataset");
    LAD_TRY(lad_h5_keep(arena, H5Pcreate(H5P_DATASET_ACCESS), action, &access));
    LAD_TRY(lad_h5_check(H5Pset_chunk_cache(access, CACHE_SLOTS, CACHED_BYTES, 1), action));
    LAD_TRY(lad_h5_keep(arena, H5Dopen2(where, name, access), action, &d->id));
    LAD_TRY(check_filters(arena, d->id));
    LAD_TRY(lad_h5_keep(arena, H5Dget_type(d->id), action, &stored));
    LAD_TRY(lad_h5_describe(stored, arena, &d->stored.array, &d->type));
    LAD_TRY(lad_h5_keep(arena, H5Dget_space(d->id), action, &d->space));
    return read_shape(d->space, &d->stored.array);
}
