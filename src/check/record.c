#include "check/record.h"

#include "pack/move.h"

#include <string.h>

#define MAGIC UINT64_C(0xD1A6C4EC4C4144F7)

lad_err lad_check_record_write(char *message, const lad_data *data, const lad_label *label) {
    const lad_check_record record = {MAGIC, data->size, lad_data_signature(data, data->count), *label};
    const size_t at = lad_checked_size(data->size) - sizeof record;
    memset(message + data->size, 0, at - data->size);
    memcpy(message + at, &record, sizeof record);
    return lad_pack_to_host(data, 0, data->size, message);
}

bool lad_check_record_read(const char *message, size_t size, lad_check_record *out) {
    if (!lad_may_have_record(size)) return false;
    memcpy(out, message + size - sizeof *out, sizeof *out);
    return out->magic == MAGIC && out->size < size && lad_checked_size((size_t)out->size) == size;
}

/// Each appends the basic types in the first `bytes` of packed data. It takes none that is cut.
static void append_node(lad_digest *digest, const lad_node *node, size_t bytes) {
    lad_digest_append(digest, &node->digest, 0, bytes / node->size, 0);
    bytes %= node->size;
    for (const lad_piece *piece = node->pieces; bytes && !node->leaf; piece++) {
        const size_t take = lad_min_size(bytes, piece->count * piece->child->size);
        append_node(digest, piece->child, take);
        bytes -= take;
    }
}

static void append_data(lad_digest *digest, const lad_data *data, size_t bytes) {
    if (data->element && data->item) append_node(digest, data->element, bytes);
    for (size_t i = 0; !data->element && i < data->nmembers; i++) {
        const size_t take = lad_min_size(bytes, data->members[i].size);
        append_data(digest, &data->members[i], take);
        bytes -= take;
    }
}

bool lad_check_record_suits(const lad_check_record *record, const lad_data *data) {
    if (!data->vec && record->size > data->size) return true; // its size is the fault to name
    lad_digest expected = LAD_EMPTY_DIGEST;
    append_data(&expected, data, (size_t)record->size);
    return lad_same_signature(lad_digest_signature(&expected), record->signature);
}
