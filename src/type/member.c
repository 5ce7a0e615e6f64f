#include "type/member.h"

lad_err lad_member_of_type(const lad_node *node, size_t i, lad_type_member *m) {
    if (!node->nfields) {
        const lad_piece *piece = &node->pieces[i];
        *m = (lad_type_member){NULL, piece->child, piece->offset, piece->count, piece->count != 1, &piece->count};
        return LAD_OK;
    }
    const lad_field *field = &node->fields[i];
    *m = (lad_type_member){field->name, &lad_leaves[LAD_BYTE], (ptrdiff_t)field->offset, field->size, 1, &field->size};
    if (field->kind == LAD_FIELD_SKIP) m->item = NULL;
    if (field->kind == LAD_FIELD_SKIP || field->kind == LAD_FIELD_RAW) return LAD_OK;
    lad_node *item;
    LAD_TRY(lad_node_of(field->type, &item));
    *m = (lad_type_member){field->name, item, m->offset, 1, field->ndim, field->shape};
    for (int k = 0; k < field->ndim; k++) m->count *= field->shape[k];
    return LAD_OK;
}

char lad_numpy_kind(lad_basic basic) {
    static const char kinds[] = {[LAD_SIGNED] = 'i', [LAD_UNSIGNED] = 'u', [LAD_LOGICAL] = 'b',
                                 [LAD_OCTET] = 'V',  [LAD_REAL] = 'f',     [LAD_COMPLEX] = 'c'};
    return (char)(basic == LAD_CHAR ? 'S' : kinds[lad_basics[basic].family]);
}
