/* The record at the end of a checked message. Being inside the message, it leaves MPI's matching as it is. A plain
 * receive with room to spare finds the data where it belongs. */
#ifndef LAD_CHECK_RECORD_H
#define LAD_CHECK_RECORD_H

#include "check/label.h"

typedef struct {
    uint64_t magic, size; ///< the size is the payload's
    lad_signature signature;
    lad_label label;
} lad_check_record;

/// A checked message is padded to a size that few others have, so that a probe can leave nearly all of those alone.
enum { LAD_SIZE_MODULUS = 32, LAD_SIZE_RESIDUE = 29 };

static inline size_t lad_checked_size(size_t payload) {
    const size_t size = sizeof(lad_check_record) + payload;
    return size + (LAD_SIZE_RESIDUE - size) % LAD_SIZE_MODULUS;
}

static inline bool lad_may_have_record(size_t size) {
    return size >= sizeof(lad_check_record) && size % LAD_SIZE_MODULUS == LAD_SIZE_RESIDUE;
}

/// Writes the whole message, of lad_checked_size bytes.
lad_err lad_check_record_write(char *message, const lad_data *data, const lad_label *label);

/// Returns false for a message from plain MPI.
bool lad_check_record_read(const char *message, size_t size, lad_check_record *out);

/// Whether the payload can arrive in `data`, as far as both go.
bool lad_check_record_suits(const lad_check_record *record, const lad_data *data);

#endif
