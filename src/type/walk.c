/* Walking the basic elements of a type. */
#include "type/node.h"

lad_err lad_node_visit(const lad_node *node, size_t count, lad_leaf_visitor *visit, void *context) {
    if (!count || !node->size) return LAD_OK;
    if (node->leaf) return visit(context, node->leaf, count);
    if (node->npieces == 1) return lad_node_visit(node->pieces->child, count * node->pieces->count, visit, context);
    for (size_t item = 0; item < count; item++)
        for (size_t i = 0; i < node->npieces; i++)
            LAD_TRY(lad_node_visit(node->pieces[i].child, node->pieces[i].count, visit, context));
    return LAD_OK;
}

lad_basic lad_node_locate(const lad_node *node, size_t index, ptrdiff_t *offset) {
    *offset = 0;
    while (!node->leaf) {
        const lad_piece *piece = node->pieces;
        for (; index >= piece->count * piece->child->elements; piece++) index -= piece->count * piece->child->elements;
        node = piece->child;
        *offset += piece->offset + (ptrdiff_t)(index / node->elements) * piece->stride;
        index %= node->elements;
    }
    return node->leaf;
}

ptrdiff_t *lad_node_offsets(const lad_node *node, ptrdiff_t base, ptrdiff_t *out) {
    if (node->leaf) *out++ = base;
    for (size_t k = 0; k < node->npieces; k++) {
        const lad_piece *piece = &node->pieces[k];
        for (size_t i = 0; i < piece->count; i++)
            out = lad_node_offsets(piece->child, base + piece->offset + (ptrdiff_t)i * piece->stride, out);
    }
    return out;
}

static bool have_same_pattern(const lad_node *a, const lad_node *b) {
    const lad_pattern_digest x = lad_digest_pattern(&a->digest), y = lad_digest_pattern(&b->digest);
    return lad_same_pattern(&x, &y);
}

lad_node *lad_smallest_unit(lad_node *node) {
    while (!node->leaf && node->size % node->pieces->child->size == 0 && have_same_pattern(node, node->pieces->child))
        node = node->pieces->child;
    return node;
}

lad_node *lad_common_unit(lad_node *a, lad_node *b) {
    if (lad_node_equal(a, b)) return a;
    if (a->basic && a->basic == b->basic) return &lad_leaves[a->basic];
    if (!have_same_pattern(a, b)) return NULL;
    lad_node *x = lad_smallest_unit(a), *y = lad_smallest_unit(b);
    return y->size % x->size == 0 ? x : x->size % y->size == 0 ? y : NULL;
}
