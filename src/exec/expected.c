#include "exec/expected.h"

#include "transport/arrival.h"

lad_err lad_check_expected(const lad_expected *expected, lad_err failure, const MPI_Status *arrived,
                           lad_status *status) {
    lad_data out; // only what the messages read
    out.arg = expected->arg;
    out.element = expected->element;
    out.size = expected->size;
    out.item = out.element ? out.element->size : out.size;
    out.vec = NULL;
    lad_envelope arrival = {.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    lad_err err = failure ? lad_explain_truncation(&out, failure) : lad_read_envelope(arrived, &arrival);
    if (!err) err = lad_check_arrival(&out, &arrival, false, false);
    *status = (lad_status){
        arrival.source, arrival.tag, status->id, err, arrival.size, .count = err ? 0 : out.size / out.item};
    return err;
}
