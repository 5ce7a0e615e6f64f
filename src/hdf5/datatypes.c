#include "hdf5/datatypes.h"

static const char *const making = "make its datatype", *const reading = "read its datatype";

static hid_t integer_type(bool is_signed, size_t size) {
    if (is_signed)
        return size == 1   ? H5T_NATIVE_INT8
               : size == 2 ? H5T_NATIVE_INT16
               : size == 4 ? H5T_NATIVE_INT32
                           : H5T_NATIVE_INT64;
    return size == 1   ? H5T_NATIVE_UINT8
           : size == 2 ? H5T_NATIVE_UINT16
           : size == 4 ? H5T_NATIVE_UINT32
                       : H5T_NATIVE_UINT64;
}

static lad_err real_type(size_t size, lad_arena *arena, hid_t *out) {
    *out = size <= sizeof(float) ? H5T_NATIVE_FLOAT : size == sizeof(double) ? H5T_NATIVE_DOUBLE : H5T_NATIVE_LDOUBLE;
    if (size != 2) return LAD_OK;
    LAD_TRY(lad_h5_keep(arena, H5Tcopy(*out), making, out));
    LAD_TRY(lad_h5_check(H5Tset_fields(*out, 15, 10, 5, 0, 10), making));
    LAD_TRY(lad_h5_check(H5Tset_size(*out, size), making));
    return lad_h5_check(H5Tset_ebias(*out, 15), making);
}

static lad_err complex_type(size_t size, lad_arena *arena, hid_t *out) {
    hid_t part;
    LAD_TRY(real_type(size / 2, arena, &part));
    LAD_TRY(lad_h5_keep(arena, H5Tcreate(H5T_COMPOUND, size), making, out));
    LAD_TRY(lad_h5_check(H5Tinsert(*out, "r", 0, part), making));
    return lad_h5_check(H5Tinsert(*out, "i", size / 2, part), making);
}

static lad_err bool_type(lad_arena *arena, hid_t *out) {
    LAD_TRY(lad_h5_keep(arena, H5Tenum_create(H5T_NATIVE_INT8), making, out));
    LAD_TRY(lad_h5_check(H5Tenum_insert(*out, "FALSE", &(int8_t){0}), making));
    return lad_h5_check(H5Tenum_insert(*out, "TRUE", &(int8_t){1}), making);
}

/// HDF5 converts no string to another character set, so that is taken from `like`.
static lad_err text_type(hid_t like, size_t size, lad_arena *arena, hid_t *out) {
    LAD_TRY(lad_h5_keep(arena, H5Tcopy(like), making, out));
    LAD_TRY(lad_h5_check(H5Tset_size(*out, size), making));
    return lad_h5_check(H5Tset_strpad(*out, H5T_STR_NULLPAD), making);
}

static lad_err insert_field(hid_t record, const lad_dtype *field, hid_t type, lad_arena *arena) {
    hsize_t shape[LAD_MAX_AXES];
    for (int k = 0; k < field->ndim; k++) shape[k] = field->shape[k];
    if (field->ndim) LAD_TRY(lad_h5_keep(arena, H5Tarray_create2(type, (unsigned)field->ndim, shape), making, &type));
    return lad_h5_check(H5Tinsert(record, field->name, field->offset, type), making);
}

static lad_err record_type(const lad_dtype *t, lad_arena *arena, hid_t *out) {
    LAD_TRY(lad_h5_keep(arena, H5Tcreate(H5T_COMPOUND, t->size), making, out));
    for (const lad_dtype *field = t->fields; field < t->fields + t->nfields; field++) {
        hid_t type;
        LAD_TRY(lad_h5_type_of(field, arena, &type));
        LAD_TRY(insert_field(*out, field, type, arena));
    }
    return LAD_OK;
}

lad_err lad_h5_type_of(const lad_dtype *t, lad_arena *arena, hid_t *out) {
    if (!t->basic) return record_type(t, arena, out);
    if (t->basic == LAD_CHAR) return text_type(H5T_C_S1, t->size, arena, out);
    const lad_family family = lad_basics[t->basic].family;
    switch (family) {
    case LAD_OCTET: return lad_h5_keep(arena, H5Tcreate(H5T_OPAQUE, t->size), making, out);
    case LAD_LOGICAL: return bool_type(arena, out);
    case LAD_REAL: return real_type(t->size, arena, out);
    case LAD_COMPLEX: return complex_type(t->size, arena, out);
    default: *out = integer_type(family == LAD_SIGNED, t->size); return LAD_OK;
    }
}

static lad_err describe(hid_t stored, int depth, lad_arena *arena, lad_dtype *t, hid_t *native);

static lad_err as_foreign(lad_dtype *t, const char *what) {
    t->foreign = what;
    t->size = 0;
    return LAD_OK;
}

static lad_err as_basic(lad_basic basic, lad_arena *arena, lad_dtype *t, hid_t *native) {
    t->basic = basic;
    t->size = lad_basics[basic].size;
    return lad_h5_type_of(t, arena, native);
}

static lad_err describe_integer(hid_t stored, lad_arena *arena, lad_dtype *t, hid_t *native) {
    if (t->size > sizeof(int64_t)) return as_foreign(t, "integers of more than 64 bits");
    const bool is_signed = H5Tget_sign(stored) != H5T_SGN_NONE;
    const size_t size = t->size > 4 ? 8 : t->size > 2 ? 4 : t->size;
    return as_basic(size == 1 ? is_signed ? LAD_SCHAR : LAD_UCHAR
                              : lad_basic_with(is_signed ? LAD_SIGNED : LAD_UNSIGNED, size),
                    arena, t, native);
}

static lad_err describe_real(hid_t stored, lad_arena *arena, lad_dtype *t, hid_t *native) {
    const size_t bits = H5Tget_precision(stored);
    if (bits > H5Tget_precision(H5T_NATIVE_LDOUBLE)) return as_foreign(t, "numbers that are wider than long double");
    return as_basic(bits == 16 && H5Tget_ebias(stored) == 15 ? LAD_FLOAT16
                    : bits <= 32                             ? LAD_FLOAT
                    : bits <= 64                             ? LAD_DOUBLE
                                                             : LAD_LDOUBLE,
                    arena, t, native);
}

static bool is_bool(hid_t stored) {
    return H5Tget_nmembers(stored) == 2 && H5Tget_member_index(stored, "FALSE") >= 0 &&
           H5Tget_member_index(stored, "TRUE") >= 0;
}

static lad_err describe_array(hid_t stored, int depth, lad_arena *arena, lad_dtype *t, hid_t *native) {
    hsize_t shape[H5S_MAX_RANK];
    const int ndim = H5Tget_array_dims2(stored, shape);
    LAD_TRY(lad_h5_check(ndim, reading));
    for (int k = 0; k < ndim; k++) LAD_TRY(lad_add_axis(t, (size_t)shape[k]));
    LAD_TRY(lad_h5_keep(arena, H5Tget_super(stored), reading, &stored));
    return H5Tget_class(stored) == H5T_ARRAY ? as_foreign(t, "arrays of arrays")
                                             : describe(stored, depth, arena, t, native);
}

static void free_name(void *name) { H5free_memory(name); }

static lad_err describe_field(hid_t record, unsigned i, int depth, lad_arena *arena, lad_dtype *field, hid_t *native) {
    hid_t stored;
    char *name = H5Tget_member_name(record, i);
    LAD_TRY(lad_h5_check(name ? 0 : -1, reading));
    LAD_TRY(lad_arena_defer(arena, free_name, name));
    *field = (lad_dtype){.name = name};
    LAD_TRY(lad_h5_keep(arena, H5Tget_member_type(record, i), reading, &stored));
    return describe(stored, depth, arena, field, native);
}

static bool is_part(const lad_dtype *field, const char *name) {
    return strcmp(field->name, name) == 0 && !field->ndim && lad_basics[field->basic].family == LAD_REAL;
}

/// A complex number keeps its fields, since a struct may have the same.
static lad_err describe_record(hid_t stored, int depth, lad_arena *arena, lad_dtype *t, hid_t *native) {
    LAD_REQUIRE(depth < LAD_MAX_RECORD_DEPTH, LAD_ERR_LIMIT, "records nest at most %d deep", LAD_MAX_RECORD_DEPTH);
    const int n = H5Tget_nmembers(stored);
    LAD_TRY(lad_h5_check(n, reading));
    hid_t *types = lad_arena_alloc(arena, t->nfields = (size_t)n, sizeof *types);
    lad_dtype *fields = t->fields = lad_arena_alloc(arena, t->nfields, sizeof *fields);
    LAD_GOT(types && fields);
    t->size = 0;
    for (int i = 0; i < n; i++) {
        size_t size;
        LAD_TRY(describe_field(stored, (unsigned)i, depth + 1, arena, &fields[i], &types[i]));
        LAD_TRY(lad_measure_field(&fields[i], &size));
        fields[i].offset = t->size;
        t->size += size; // at most twice what the file has, which HDF5 keeps below 4 GiB
    }
    if (!t->size) return as_foreign(t, "records without a field that C has a type for");
    if (n == 2 && is_part(fields, "r") && is_part(fields + 1, "i") && fields[0].basic == fields[1].basic)
        t->basic = lad_basic_with(LAD_COMPLEX, t->size);
    LAD_TRY(lad_h5_keep(arena, H5Tcreate(H5T_COMPOUND, t->size), reading, native));
    for (int i = 0; i < n; i++)
        if (!fields[i].foreign) LAD_TRY(insert_field(*native, &fields[i], types[i], arena));
    return LAD_OK;
}

static lad_err describe(hid_t stored, int depth, lad_arena *arena, lad_dtype *t, hid_t *native) {
    t->size = H5Tget_size(stored);
    switch (H5Tget_class(stored)) {
    case H5T_ENUM:
        return is_bool(stored) ? as_basic(LAD_BOOL, arena, t, native) : describe_integer(stored, arena, t, native);
    case H5T_INTEGER: return describe_integer(stored, arena, t, native);
    case H5T_FLOAT: return describe_real(stored, arena, t, native);
    case H5T_COMPOUND: return describe_record(stored, depth, arena, t, native);
    case H5T_ARRAY:
        return depth ? describe_array(stored, depth, arena, t, native) : as_foreign(t, "elements that are arrays");
    case H5T_STRING:
        if (H5Tis_variable_str(stored)) return as_foreign(t, "strings of variable length");
        t->basic = LAD_CHAR;
        return text_type(stored, t->size, arena, native);
    case H5T_OPAQUE:
        t->basic = LAD_BYTE;
        *native = stored;
        return LAD_OK;
    case H5T_VLEN: return as_foreign(t, "lists of variable length");
    case H5T_REFERENCE: return as_foreign(t, "references");
    default: return as_foreign(t, "bit fields, times or another of HDF5's own types");
    }
}

lad_err lad_h5_describe(hid_t stored, lad_arena *arena, lad_dtype *t, hid_t *native) {
    *t = (lad_dtype){0};
    return describe(stored, 0, arena, t, native);
}
