#include "transport/arrival.h"

#include "view/fit.h"

lad_err lad_check_arrival(const lad_data *out, const lad_envelope *arrival, bool partial, bool typed) {
    if (arrival->size == out->size || (arrival->size < out->size && partial)) return LAD_OK;
    const bool too_long = arrival->size > out->size;
    const char *advice = too_long ? ""
                         : typed  ? "; pass .partial = true to accept less"
                                  : "; the types may differ, and if they do not, .partial = true accepts less";
    return LAD_FAIL(too_long ? LAD_ERR_TRUNCATE : LAD_ERR_SIZE, "%s %s %s, but rank %d sent %s%s", LAD_NAME(out),
                    out->vec ? "has room for" : "holds",
                    (typed ? lad_amount : lad_amount_and_size)(out, out->size).text, arrival->source,
                    (typed ? lad_amount(out, arrival->size) : lad_size_phrase(arrival->size)).text, advice);
}

lad_err lad_explain_truncation(const lad_data *out, lad_err err) {
    if (err != LAD_ERR_TRUNCATE) return err;
    return lad_reword_error(err, "%s has room for %s, but more was sent", LAD_NAME(out),
                            lad_amount(out, out->size).text);
}

lad_err lad_offer_room(lad_transfer *t) {
    if (!t->output->vec) return LAD_OK;
    LAD_TRY(lad_fit_reserved(t->output, t->resize));
    lad_payload_of(t->payload, t->output, t->output->size);
    return LAD_OK;
}

lad_err lad_accept_arrival(lad_transfer *t, bool typed) {
    lad_data *out = t->output;
    if (out->vec && !(t->flags & LAD_BACKGROUND))
        LAD_TRY(lad_fit_vector(out, t->arrival.size, t->resize, false));
    else
        LAD_TRY(lad_check_arrival(out, &t->arrival, out->vec || t->flags & LAD_PARTIAL, typed));
    if (out->vec && t->flags & LAD_BACKGROUND && t->payload->staged) lad_clear_reserved(out, t->arrival.size);
    t->payload->size = t->payload->only.size = t->arrival.size;
    return LAD_OK;
}
