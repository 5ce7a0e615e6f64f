/* A type as text, and as a drawing of its bytes. */
#include "base/text.h"
#include "type/node.h"

#include <string.h>

static void print_node(lad_text *text, const lad_node *node);

static void print_field(lad_text *text, const lad_field *field) {
    lad_print(text, "%s: ", field->name);
    if (field->kind == LAD_FIELD_SKIP) lad_print(text, "skipped");
    if (field->kind == LAD_FIELD_RAW) lad_print(text, "%zu x lad_byte", field->size);
    for (int k = 0; k < field->ndim; k++) lad_print(text, "%zu x ", field->shape[k]);
    if (field->kind >= LAD_FIELD_VEC) lad_print(text, field->kind == LAD_FIELD_VEC ? "vector of " : "pointer to ");
    if (field->type) lad_print(text, "%s", field->type->name);
    lad_print(text, " @%zu", field->offset);
}

static void print_piece(lad_text *text, const lad_piece *piece) {
    if (piece->count != 1) lad_print(text, "%zu x ", piece->count);
    print_node(text, piece->child);
    if (piece->count != 1 && piece->stride != lad_extent(piece->child)) lad_print(text, " every %td", piece->stride);
    if (piece->offset) lad_print(text, " @%td", piece->offset);
}

static void print_node(lad_text *text, const lad_node *node) {
    lad_print(text, "%s", node->name);
    if (node->leaf) return;
    lad_print(text, " {");
    const size_t n = node->nfields ? node->nfields : node->npieces;
    for (size_t i = 0; i < n && !text->full; i++) {
        if (i) lad_print(text, ", ");
        if (node->nfields)
            print_field(text, &node->fields[i]);
        else
            print_piece(text, &node->pieces[i]);
    }
    lad_print(text, "}");
    if (node->marked) lad_print(text, " [lb %td, extent %td]", node->bounds.low, lad_extent(node));
}

/// The bytes that fit in the drawing.
typedef struct {
    char *cells;
    lad_interval shown;
    size_t budget; ///< of leaves; a type that covers the same bytes very often would otherwise take for ever
} canvas;

static void paint(canvas *c, const lad_node *node, ptrdiff_t at);

/// Skips the copies that lie outside the canvas, so that a long vector costs no more than a short one.
static void paint_piece(canvas *c, const lad_piece *piece, ptrdiff_t at) {
    const ptrdiff_t step = (ptrdiff_t)lad_magnitude(piece->stride);
    size_t count = step ? piece->count : lad_min_size(piece->count, 2);
    at += piece->offset + (piece->stride < 0 ? (ptrdiff_t)(piece->count - 1) * piece->stride : 0);
    for (; count && c->budget && at + piece->child->span.low < c->shown.high; count--) {
        paint(c, piece->child, at);
        if (count > 1) at += step;
    }
}

static void paint(canvas *c, const lad_node *node, ptrdiff_t at) {
    for (size_t i = 0; i < node->npieces && c->budget; i++) paint_piece(c, &node->pieces[i], at);
    if (!node->leaf) return;
    c->budget--;
    for (ptrdiff_t byte = at; byte < at + (ptrdiff_t)node->size && byte < c->shown.high; byte++) {
        char *cell = &c->cells[byte - c->shown.low];
        if (*cell == '.')
            *cell = lad_basics[node->leaf].letter;
        else
            *cell = '*';
    }
}

static void draw(char *text, size_t size, const lad_node *node) {
    const lad_interval turned = {node->bounds.high, node->bounds.low};
    lad_interval all = lad_interval_hull(node->bounds, turned);
    if (node->size) all = lad_interval_hull(all, node->span);
    const size_t width = (size_t)all.high - (size_t)all.low, shown = lad_min_size(width, size - 1);
    memset(text, '.', shown);
    text[shown] = '\0';
    canvas c = {text, {all.low, all.low + (ptrdiff_t)shown}, 64 * shown};
    paint(&c, node, 0);
    if (shown && shown < width) text[shown - 1] = '>';
}

lad_err lad_type_format(const lad_type *type, lad_format_style style, char *text, size_t size) {
    lad_node *node;
    LAD_REQUIRE(text && size, LAD_ERR_ARG, "there is no room for the text");
    lad_text writer = lad_text_in(text, size);
    LAD_TRY(lad_node_of(type, &node));
    LAD_REQUIRE(style == LAD_AS_TEXT || style == LAD_AS_DRAWING, LAD_ERR_ARG,
                "the style is %d, not LAD_AS_TEXT or LAD_AS_DRAWING", (int)style);
    if (style == LAD_AS_TEXT)
        print_node(&writer, node);
    else
        draw(text, size, node);
    return LAD_OK;
}
