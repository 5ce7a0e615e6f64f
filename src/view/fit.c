#include "view/fit.h"

#include "view/zip.h"

#include <string.h>

lad_err lad_check_policy(lad_resize_policy policy) {
    LAD_REQUIRE((unsigned)policy <= LAD_APPEND, LAD_ERR_ARG,
                ".resize is %d, not LAD_FIT, LAD_GROW_ONLY, LAD_NO_RESIZE or LAD_APPEND", (int)policy);
    return LAD_OK;
}

static bool is_text(const lad_data *data) { return data->element->leaf == LAD_CHAR; }

static size_t first_of(const lad_data *data, lad_resize_policy policy) {
    return policy == LAD_APPEND ? data->vec->len : 0;
}

static lad_err whole_elements(const lad_data *data, size_t bytes, size_t *count) {
    *count = data->item ? bytes / data->item : 0;
    LAD_REQUIRE(*count * data->item == bytes, LAD_ERR_SIZE, "%s holds %s of %zu bytes each, but %zu bytes arrive",
                LAD_NAME(data), lad_element_name(data), data->item, bytes);
    return LAD_OK;
}

/// Zeroes the elements before `end` that the vector does not have yet.
static void clear_new(const lad_data *data, size_t end) {
    const lad_any_vec *vec = data->vec;
    const size_t size = (size_t)lad_extent(data->element);
    if (end > vec->len) memset(vec->data + vec->len * size, 0, (end - vec->len) * size);
}

static bool has_gaps(const lad_data *data) { return data->item != (size_t)lad_extent(data->element); }

static lad_err point_at(lad_data *data, size_t first, size_t count) {
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++) LAD_TRY(point_at(&data->members[i], first, count));
    if (data->is_zip) return lad_measure_zip(data);
    char *start = lad_address(data->vec->data, (ptrdiff_t)first * lad_extent(data->element));
    return lad_data_set_span(data, start, count, data->element);
}

lad_err lad_fit_vector(lad_data *data, size_t bytes, lad_resize_policy policy, bool holes) {
    size_t count;
    LAD_TRY(lad_check_policy(policy));
    LAD_TRY(whole_elements(data, bytes, &count));
    LAD_REQUIRE(policy != LAD_NO_RESIZE || count <= data->vec->len, LAD_ERR_TRUNCATE,
                "%s holds %s and may not be resized, but %s arrive", LAD_NAME(data),
                lad_amount_and_size(data, data->vec->len * data->item).text, lad_size_phrase(bytes).text);
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++)
        LAD_TRY(lad_fit_vector(&data->members[i], count * data->members[i].item, policy, holes));
    if (data->is_zip) return lad_measure_zip(data);
    const size_t first = first_of(data, policy), end = lad_max_size(first + count, data->vec->len);
    LAD_TRY(
        lad_vec_grow_aligned(data->vec, end + is_text(data), (size_t)lad_extent(data->element), data->element->align));
    if (holes || has_gaps(data)) clear_new(data, first + count);
    return point_at(data, first, count);
}

static size_t least_capacity(const lad_data *data) {
    size_t least = data->vec->cap;
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++) least = lad_min_size(least, data->members[i].vec->cap);
    return least;
}

lad_err lad_fit_reserved(lad_data *data, lad_resize_policy policy) {
    LAD_TRY(lad_check_policy(policy));
    const size_t first = first_of(data, policy),
                 end = policy == LAD_NO_RESIZE ? data->vec->len : lad_max_size(least_capacity(data), data->vec->len);
    LAD_REQUIRE(end > first, LAD_ERR_SIZE,
                "%s has no room: a background receive cannot grow a vector, so call lad_reserve first", LAD_NAME(data));
    return point_at(data, first, end - first);
}

void lad_clear_reserved(const lad_data *data, size_t bytes) {
    for (size_t i = 0; data->is_zip && data->item && i < data->nmembers; i++)
        lad_clear_reserved(&data->members[i], bytes / data->item * data->members[i].item);
    if (data->is_zip || !has_gaps(data) || !data->item) return;
    clear_new(data, (size_t)((data->base - data->vec->data) / lad_extent(data->element)) + bytes / data->item);
}

lad_err lad_commit_vector(const lad_data *data, size_t bytes, lad_resize_policy policy) {
    lad_any_vec *vec = data->vec;
    size_t count;
    LAD_TRY(whole_elements(data, bytes, &count));
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++)
        LAD_TRY(lad_commit_vector(&data->members[i], count * data->members[i].item, policy));
    if (data->is_zip) return LAD_OK;
    const size_t end = first_of(data, policy) + count;
    if (policy == LAD_FIT || end > vec->len) vec->len = end;
    if (!is_text(data)) return LAD_OK;
    LAD_TRY(lad_vec_grow(vec, vec->len + 1, 1)); // only a background receive can have filled it
    vec->data[vec->len] = '\0';
    return LAD_OK;
}
