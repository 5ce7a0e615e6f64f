#include "object/marks.h"

bool lad_turn_to_page(lad_marks *marks, uint64_t page) {
    size_t end = lad_map_get(&marks->pages, page);
    if (!end) {
        char *bytes = lad_vec_extend(&marks->bytes, 1 << LAD_MARK_PAGE_BITS, 1);
        if (!bytes || lad_map_put(&marks->pages, page, end = marks->bytes.len)) return false;
        memset(bytes, 0, 1 << LAD_MARK_PAGE_BITS);
    }
    marks->last_page = page;
    marks->last_end = end;
    return true;
}

void lad_marks_free(lad_marks *marks) {
    lad_map_free(&marks->pages);
    lad_vec_free(&marks->bytes);
}
