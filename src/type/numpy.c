/* A type as the Python literal from which numpy.dtype makes the same layout. */
#include "base/text.h"
#include "type/member.h"

#include <limits.h>

/// Python parses 200 brackets inside each other, and a level opens up to three.
enum { MOST_LEVELS = 64 };

typedef struct {
    lad_text text;
    lad_layout layout;
    int level;
} writer;

static lad_err print_node(writer *w, const lad_node *node);

static size_t item_size(const writer *w, const lad_node *node) {
    if (w->layout == LAD_IN_MEMORY) return (size_t)lad_extent(node);
    return w->layout == LAD_PORTABLE ? node->portable_size : node->size;
}

/// Characters and bytes are strings to NumPy, so `n` of them are one item. Of anything else, `n` is 1.
static lad_err print_leaf(writer *w, const lad_node *node, size_t n) {
    const lad_basic leaf = node->leaf;
    const bool portable = w->layout == LAD_PORTABLE;
    LAD_REQUIRE(leaf != LAD_INT128 && leaf != LAD_UINT128, LAD_ERR_TYPE, "NumPy has no %s", node->name);
    LAD_REQUIRE(!portable || (leaf != LAD_LDOUBLE && leaf != LAD_CLDOUBLE), LAD_ERR_TYPE,
                "NumPy has no IEEE binary128, as which %s is packed portably", node->name);

    const size_t size = item_size(w, node);
    const bool big_endian = portable || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    const int order = size == 1 ? '|' : big_endian ? '>' : '<';
    const int kind = portable && leaf == LAD_MPI_WCHAR ? 'u' : lad_numpy_kind(leaf);
    lad_print(&w->text, "'%c%c%zu'", order, kind, n * size);
    return LAD_OK;
}

static lad_err print_format(writer *w, const lad_type_member *m) {
    const bool is_string = (m->item->leaf == LAD_CHAR || m->item->leaf == LAD_BYTE) && m->ndim && m->count;
    const int ndim = m->ndim - is_string;
    if (ndim) lad_print(&w->text, "(");
    LAD_TRY(is_string ? print_leaf(w, m->item, m->shape[ndim]) : print_node(w, m->item));
    if (!ndim) return LAD_OK;
    for (int k = 0; k < ndim; k++) lad_print(&w->text, k ? ", %zu" : ", (%zu", m->shape[k]);
    lad_print(&w->text, ndim == 1 ? ",))" : "))");
    return LAD_OK;
}

/// Its item is NULL if it is skipped.
static lad_err member_of(const writer *w, const lad_node *node, size_t i, lad_type_member *m) {
    LAD_TRY(lad_member_of_type(node, i, m));
    if (!m->item || w->layout != LAD_IN_MEMORY) return LAD_OK;
    LAD_REQUIRE(node->nfields || m->count == 1 || node->pieces[i].stride == lad_extent(m->item), LAD_ERR_TYPE,
                "%s has a stride, which a dtype cannot have: ask for LAD_PACKED", node->name);

    bool overflow = false;
    const size_t bytes = lad_size_mul(m->count, item_size(w, m->item), &overflow), extent = item_size(w, node);
    LAD_REQUIRE(!overflow && m->offset >= 0 && bytes <= extent && (size_t)m->offset <= extent - bytes, LAD_ERR_TYPE,
                "%s reaches outside its extent, which a dtype cannot: ask for LAD_PACKED", node->name);
    return LAD_OK;
}

typedef enum { NAMES, FORMATS, OFFSETS } column;

static lad_err print_column(writer *w, const lad_node *node, column which) {
    const size_t n = lad_count_members(node);
    size_t printed = 0, packed = 0;
    for (size_t i = 0; i < n && !w->text.full; i++) {
        lad_type_member m;
        LAD_TRY(member_of(w, node, i, &m));
        if (!m.item) continue;
        if (printed++) lad_print(&w->text, ", ");
        if (which == NAMES) lad_print(&w->text, "'%s'", m.name ? m.name : lad_phrase_of("f%zu", i).text);
        if (which == FORMATS) LAD_TRY(print_format(w, &m));
        if (which == OFFSETS) lad_print(&w->text, "%zu", w->layout == LAD_IN_MEMORY ? (size_t)m.offset : packed);
        packed += m.count * item_size(w, m.item);
    }
    return LAD_OK;
}

static lad_err print_members(writer *w, const lad_node *node) {
    if (!node->nfields && node->npieces == 1) { // an array needs no field around it
        lad_type_member only;
        LAD_TRY(member_of(w, node, 0, &only));
        if (only.count * item_size(w, only.item) == item_size(w, node)) return print_format(w, &only);
    }
    static const char *const heads[] = {"{'names': [", "], 'formats': [", "], 'offsets': ["};
    for (column which = NAMES; which <= OFFSETS; which++) {
        lad_print(&w->text, "%s", heads[which]);
        LAD_TRY(print_column(w, node, which));
    }
    lad_print(&w->text, "], 'itemsize': %zu}", item_size(w, node));
    return LAD_OK;
}

static lad_err print_node(writer *w, const lad_node *node) {
    if (node->leaf) return print_leaf(w, node, 1);
    LAD_REQUIRE(w->layout != LAD_IN_MEMORY || (node->bounds.low == 0 && node->bounds.high >= 0), LAD_ERR_TYPE,
                "%s has the bounds %td and %td, but a dtype runs upwards from 0: ask for LAD_PACKED", node->name,
                node->bounds.low, node->bounds.high);
    LAD_REQUIRE(item_size(w, node) <= INT_MAX, LAD_ERR_LIMIT, "%s has %zu bytes, but a dtype has at most %d",
                node->name, item_size(w, node), INT_MAX);
    LAD_REQUIRE(++w->level <= MOST_LEVELS, LAD_ERR_LIMIT, "Python reads types that nest at most %d deep", MOST_LEVELS);
    LAD_TRY(print_members(w, node));
    w->level--;
    return LAD_OK;
}

static lad_err print_type(writer *w, const lad_type *type) {
    lad_node *node;
    LAD_TRY(lad_node_of(type, &node));
    LAD_REQUIRE(w->layout == LAD_IN_MEMORY || w->layout == LAD_PACKED || w->layout == LAD_PORTABLE, LAD_ERR_ARG,
                "the layout is %d, not LAD_IN_MEMORY, LAD_PACKED or LAD_PORTABLE", (int)w->layout);
    LAD_REQUIRE(!node->indirect, LAD_ERR_TYPE, "%s has pointers, which no dtype can follow: send it as a JSON object",
                node->name);
    LAD_TRY(print_node(w, node));
    LAD_REQUIRE(!w->text.full, LAD_ERR_SIZE, "the dtype of %s needs more than %zu bytes of text", node->name,
                w->text.size);
    return LAD_OK;
}

lad_err lad_type_numpy(const lad_type *type, lad_layout layout, char *text, size_t size) {
    LAD_REQUIRE(text && size, LAD_ERR_ARG, "there is no room for the text");
    writer w = {lad_text_in(text, size), layout, 0};
    const lad_err err = print_type(&w, type);
    if (err) text[0] = '\0';
    return err;
}
