#include "io/conversion.h"

#include "view/on.h"

#include <float.h>

/// For messages.
static lad_phrase subject(const lad_dtype *t) {
    return t->name ? lad_phrase_of("its field '%s'", t->name) : lad_phrase_of("it");
}

static const lad_dtype *find_field(const lad_dtype *record, const char *name) {
    for (size_t i = 0; i < record->nfields; i++)
        if (strcmp(record->fields[i].name, name) == 0) return &record->fields[i];
    return NULL;
}

/// A zip's members go by their made-up names only if the record has them all.
static bool goes_by_position(const lad_conversion *c) {
    for (size_t i = 0; i < c->to.nfields; i++)
        if (c->to.fields[i].unnamed && !find_field(&c->from, c->to.fields[i].name)) return true;
    return false;
}

static lad_err refuse_missing(const lad_dtype *record, const char *name) {
    char names[256];
    lad_text text = lad_text_in(names, sizeof names);
    for (size_t i = 0; i < record->nfields; i++) lad_print(&text, i ? ", '%s'" : "'%s'", record->fields[i].name);
    return LAD_FAIL(LAD_ERR_TYPE, "%s has no field '%s', but has %s", subject(record).text, name,
                    record->nfields ? names : "none");
}

static lad_err plan_record(lad_conversion *c, lad_arena *arena) {
    LAD_GOT(c->fields = lad_arena_alloc(arena, c->to.nfields, sizeof *c->fields));
    const bool by_position = goes_by_position(c);
    for (size_t i = 0; i < c->to.nfields; i++) {
        const lad_dtype *to = &c->to.fields[i];
        const lad_dtype *from = !by_position          ? find_field(&c->from, to->name)
                                : i < c->from.nfields ? &c->from.fields[i]
                                                      : NULL;
        if (!from) return refuse_missing(&c->from, to->name);
        LAD_TRY(lad_plan_conversion(from, to, arena, &c->fields[i]));
        c->is_copy &= c->fields[i].is_copy && from->offset == to->offset;
        c->may_fail |= c->fields[i].may_fail;
    }
    return LAD_OK;
}

/// Axes of one item make no difference.
static bool same_shape(const lad_dtype *a, const lad_dtype *b) {
    for (int i = 0, k = 0;; i++, k++) {
        while (i < a->ndim && a->shape[i] == 1) i++;
        while (k < b->ndim && b->shape[k] == 1) k++;
        if (i == a->ndim || k == b->ndim) return i == a->ndim && k == b->ndim;
        if (a->shape[i] != b->shape[k]) return false;
    }
}

static bool is_number(const lad_dtype *t) { return t->basic && !lad_is_string(t); }

/// A bool may be any byte in a file, and a long double has padding.
static bool is_kept_as_it_is(lad_basic from, lad_basic to) {
    return lad_basics[from].family == lad_basics[to].family && to != LAD_BOOL &&
           !(LDBL_MANT_DIG == 64 && (to == LAD_LDOUBLE || to == LAD_CLDOUBLE));
}

lad_err lad_plan_conversion(const lad_dtype *from, const lad_dtype *to, lad_arena *arena, lad_conversion *c) {
    *c = (lad_conversion){*from, *to, .fields = NULL};
    if (lad_is_record(to) && from->nfields) c->from.basic = LAD_MIXED, from = &c->from;
    if (to->basic == LAD_CHAR && is_number(from)) { // a char is a small number too
        LAD_TRY(lad_add_axis(&c->to, to->size));
        c->to.basic = lad_basics[from->basic].family == LAD_UNSIGNED ? LAD_UCHAR : LAD_SCHAR;
        c->to.size = 1;
        to = &c->to;
    }
    LAD_REQUIRE(!from->foreign && (is_number(to) ? is_number(from) : from->basic == to->basic), LAD_ERR_TYPE,
                "%s holds %s, which cannot be read as %s", subject(from).text, lad_dtype_name(from),
                lad_dtype_name(to));
    LAD_REQUIRE(same_shape(from, to), LAD_ERR_SIZE, "%s has the shape %s, but is read as %s", subject(from).text,
                lad_shape_phrase((size_t)from->ndim, from->shape).text,
                lad_shape_phrase((size_t)to->ndim, to->shape).text);
    LAD_REQUIRE(to->basic != LAD_BYTE || from->size == to->size, LAD_ERR_SIZE,
                "%s has %zu raw bytes, but is read as %zu", subject(from).text, from->size, to->size);
    c->is_copy = from->size == to->size;
    if (lad_is_record(to)) return plan_record(c, arena);
    c->may_fail = is_number(to) ? !lad_always_fits(from->basic, to->basic) : from->size > to->size;
    if (is_number(to)) c->is_copy &= !from->swapped && is_kept_as_it_is(from->basic, to->basic);
    return LAD_OK;
}

/// The same item of n elements.
typedef struct {
    const char *from;
    char *to;
    size_t n, from_step, to_step;
    bool may_round;
    lad_phrase *fault;
} column;

LAD_ALWAYS_INLINE size_t copy_items(column k, size_t size) {
    for (size_t i = 0; i < k.n; i++) memcpy(k.to + i * k.to_step, k.from + i * k.from_step, size);
    return k.n;
}

static lad_phrase in_field(const lad_dtype *t) {
    return t->name ? lad_phrase_of(" in field '%s'", t->name) : lad_phrase_of("%s", "");
}

static size_t convert_text(const lad_conversion *c, column k) {
    const size_t kept = lad_min_size(c->from.size, c->to.size);
    for (size_t i = 0; i < k.n; i++, k.from += k.from_step, k.to += k.to_step) {
        for (size_t at = kept; at < c->from.size; at++) {
            if (!k.from[at]) continue;
            *k.fault = lad_phrase_of("text%s that does not fit in %zu characters", in_field(&c->from).text, kept);
            return i;
        }
        memset((char *)memcpy(k.to, k.from, kept) + kept, 0, c->to.size - kept);
    }
    return k.n;
}

static size_t convert_numbers(const lad_conversion *c, column k) {
    for (size_t i = 0; i < k.n; i++, k.from += k.from_step, k.to += k.to_step) {
        const lad_number x = lad_read_number(k.from, c->from.basic, c->from.swapped);
        const lad_fit fit = lad_write_number(k.to, c->to.basic, x);
        if (fit <= (k.may_round ? LAD_ROUNDED : LAD_EXACT)) continue;
        *k.fault = lad_phrase_of("%s%s, which does not fit in %s%s", lad_number_phrase(x, c->from.basic).text,
                                 in_field(&c->from).text, lad_dtype_name(&c->to),
                                 fit == LAD_ROUNDED ? "; .convert = true rounds it" : "");
        return i;
    }
    return k.n;
}

static size_t convert_field(const lad_conversion *c, column k);

/// Each field goes only as far as the earlier ones, so the fault is that of the first element.
static size_t convert_item(const lad_conversion *c, column k) {
    if (c->to.basic == LAD_CHAR) return convert_text(c, k);
    if (c->to.basic == LAD_BOOL && c->from.basic == LAD_BOOL) {
        for (size_t i = 0; i < k.n; i++) k.to[i * k.to_step] = (char)(k.from[i * k.from_step] != 0);
        return k.n;
    }
    if (c->to.basic) return convert_numbers(c, k);
    for (const lad_conversion *field = c->fields; field < c->fields + c->to.nfields; field++) {
        column inner = k;
        inner.from += field->from.offset;
        inner.to += field->to.offset;
        k.n = convert_field(field, inner);
    }
    return k.n;
}

static size_t convert_field(const lad_conversion *c, column k) {
    const size_t items = lad_count_items(&c->to), size = items * c->to.size;
    if (c->is_copy) return size == 8 ? copy_items(k, 8) : size == 4 ? copy_items(k, 4) : copy_items(k, size);
    for (size_t i = 0; i < items; i++, k.from += c->from.size, k.to += c->to.size) k.n = convert_item(c, k);
    return k.n;
}

size_t lad_convert(const lad_conversion *c, size_t n, const char *from, char *to, bool may_round, lad_phrase *fault) {
    const size_t from_step = c->from.size * lad_count_items(&c->from), to_step = c->to.size * lad_count_items(&c->to);
    const size_t batch = (32 << 10) / (from_step + to_step + 1) + 1; // that stays in the cache for all its fields
    for (size_t done = 0; done < n; done += batch) {
        const column k = {from + done * from_step,
                          to + done * to_step,
                          lad_min_size(batch, n - done),
                          from_step,
                          to_step,
                          may_round,
                          fault};
        const size_t converted = convert_field(c, k);
        if (converted < k.n) return done + converted;
    }
    return n;
}
