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
