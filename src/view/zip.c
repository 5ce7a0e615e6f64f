#include "view/zip.h"

#include "view/on.h"

lad_buf lad_zip_member(const lad_buf *zip, size_t i) {
    lad_buf member = ((const lad_buf *)zip->data)[i];
    if (lad_buf_is_bad(&member)) return member;
    if (member.flags & (LAD_BUF_LIST | LAD_BUF_VALUE_))
        return lad_bad_buf(LAD_ERR_BUFFER, "a zip takes arrays, and no join, zip, buckets or lad_value");
    if ((member.flags | zip->flags) & LAD_BUF_DEVICE_) return lad_bad_buf(LAD_ERR_UNSUPPORTED, LAD_NO_DEVICE_ZIPS);
    if (zip->flags & LAD_BUF_ON_) lad_put_on(&member, zip->distribution, 0);
    if (!(zip->flags & LAD_BUF_PICK_) || !lad_buf_settle(&member, "lad_pick") || !member.ndim) return member;
    if (member.flags & LAD_BUF_PICK_) return lad_bad_buf(LAD_ERR_BUFFER, "a buffer can have only one lad_pick");
    member.flags |= LAD_BUF_PICK_;
    member.pick = zip->pick;
    member.pick_axis = 0;
    return member;
}

lad_err lad_measure_zip(lad_data *zip) {
    bool overflow = false;
    zip->size = 0;
    for (const lad_data *member = zip->members; member < zip->members + zip->nmembers; member++) {
        if (member->size) zip->reach = zip->size ? lad_interval_hull(zip->reach, member->reach) : member->reach;
        zip->size = lad_size_add(zip->size, member->size, &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size overflows");
    zip->count = zip->item ? zip->size / zip->item : 0;
    zip->dense = zip->contiguous = !zip->size;
    return LAD_OK;
}

/// Before the zip's own pick.
static size_t length_of(const lad_data *member, const lad_buf *b) {
    return b->flags & LAD_BUF_PICK_ ? member->rows : member->dim[0].n;
}

lad_err lad_finish_zip(lad_data *zip, const lad_buf *b, lad_arena *arena) {
    const int axes = b->flags & LAD_BUF_ON_ ? ((const lad_local_shape *)b->distribution)->ndim : 1;
    lad_piece *pieces = lad_arena_alloc(arena, zip->nmembers, sizeof *pieces);
    LAD_GOT(pieces);
    bool overflow = false;
    for (size_t i = 0, end = 0; i < zip->nmembers; i++) {
        const lad_data *member = &zip->members[i];
        LAD_REQUIRE(member->ndim, LAD_ERR_BUFFER, "member %zu is a single element, and has no rows", i);
        LAD_REQUIRE(length_of(member, b) == length_of(zip->members, b), LAD_ERR_SIZE,
                    "member %zu has %zu rows, but member 0 has %zu", i, length_of(member, b),
                    length_of(zip->members, b));
        size_t n = 1;
        for (int k = axes; k < member->ndim; k++) n = lad_size_mul(n, member->dim[k].n, &overflow);
        // The row is laid out as a struct would be.
        const size_t align = member->element->align, at = lad_size_add(end, align - 1, &overflow) / align * align;
        pieces[i] = lad_run_of(member->element, (ptrdiff_t)at, n);
        end = lad_size_add(at, lad_size_mul(n, lad_magnitude(pieces[i].stride), &overflow), &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size overflows");
    LAD_TRY(lad_node_temporary(arena, "zipped row", pieces, zip->nmembers, &zip->element));
    zip->is_zip = true;
    zip->item = zip->element->size;
    zip->basic = zip->element->basic;
    return lad_measure_zip(zip);
}
