/* lad_object, lad_encode, lad_decode and lad_drop. */
#include "base/options.h"
#include "base/warning.h"
#include "object/survey.h"
#include "pack/move.h"
#include "view/fit.h"

#include <stdlib.h>

lad_buf lad_object(lad_buf b, const lad_object_opts *opts) {
    LAD_OPTIONS(lad_object_opts, o, opts);
    if (o_error) return lad_bad_buf(o_error, "%s", lad_last_error()->message);
    if (lad_buf_is_bad(&b)) return b;
    if (o.format != LAD_BINARY && o.format != LAD_JSON)
        return lad_bad_buf(LAD_ERR_ARG, ".format is %d, not LAD_BINARY or LAD_JSON", (int)o.format);
    if (lad_object_fault(&b)) return lad_bad_buf(LAD_ERR_BUFFER, "%s", lad_object_fault(&b));
    b.flags |= LAD_BUF_OBJECT_;
    b.pick.count = o.room;
    b.object = (uint8_t)((o.format == LAD_JSON ? LAD_OBJECT_JSON : 0) | (o.pretty ? LAD_OBJECT_PRETTY : 0) |
                         (o.allow_missing ? LAD_OBJECT_MISSING : 0) | (o.allow_unknown ? LAD_OBJECT_UNKNOWN : 0));
    return b;
}

/// One call's two arguments and its temporaries.
typedef struct {
    lad_arena arena;
    lad_graph graph;
    lad_data bytes;
    lad_any_vec scratch;
} coding;

static lad_err open_both(coding *c, const lad_buf *object, const lad_buf *bytes, bool decoding, const char *site) {
    lad_arena_init(&c->arena);
    c->scratch = (lad_any_vec){0};
    LAD_TRY(lad_graph_open(&c->graph, object, decoding, (lad_arg){site, decoding}));
    LAD_REQUIRE(lad_is_object(object), LAD_ERR_BUFFER, "%s must be a lad_object", LAD_NAME(&c->graph));
    LAD_TRY(lad_engine_open(&c->bytes, bytes, decoding ? LAD_READ : LAD_WRITE, (lad_arg){site, !decoding}, &c->arena));
    return lad_check_bytes(&c->bytes);
}

static lad_err finish(coding *c, lad_err err, const char *site, const char *call) {
    lad_arena_free(&c->arena);
    lad_vec_free(&c->scratch);
    return err ? lad_report_local(err, site, call) : LAD_OK;
}

static lad_err encode(coding *c, const lad_encode_opts *o) {
    lad_data *bytes = &c->bytes;
    LAD_TRY(lad_check_policy(o->resize));
    const bool direct =
        bytes->vec && bytes->element->leaf && o->resize != LAD_NO_RESIZE && (char *)bytes->vec != c->graph.base;
    const size_t at = direct && o->resize == LAD_APPEND ? bytes->vec->len : 0;
    size_t end;
    LAD_TRY(lad_graph_encode(&c->graph, direct ? bytes->vec : &c->scratch, at, &end));
    if (!direct) {
        if (bytes->vec) LAD_TRY(lad_fit_vector(bytes, end, o->resize, false));
        LAD_REQUIRE(end <= bytes->size, LAD_ERR_SIZE, "%s holds %zu bytes, but %s encodes into %zu", LAD_NAME(bytes),
                    bytes->size, LAD_NAME(&c->graph), end);
        LAD_TRY(lad_unpack_from_host(bytes, 0, end, c->scratch.data));
    }
    if (o->used) *o->used = end - at;
    return bytes->vec ? lad_commit_vector(bytes, end - at, o->resize) : LAD_OK;
}

lad_err lad_encode(const lad_buf *object, const lad_buf *bytes, const lad_encode_opts *opts) {
    LAD_OPTIONS(lad_encode_opts, o, opts);
    LAD_TRY(lad_report_local(o_error, o.site, __func__));
    coding c;
    const lad_err err = open_both(&c, object, bytes, false, o.site);
    return finish(&c, err ? err : encode(&c, &o), o.site, __func__);
}

static lad_err decode(coding *c) {
    const lad_data *bytes = &c->bytes;
    if (bytes->dense) return lad_graph_decode(&c->graph, lad_data_start(bytes), bytes->size);
    LAD_TRY(lad_vec_grow(&c->scratch, bytes->size, 1));
    LAD_TRY(lad_pack_to_host(bytes, 0, bytes->size, c->scratch.data));
    return lad_graph_decode(&c->graph, c->scratch.data, bytes->size);
}

lad_err lad_decode(const lad_buf *bytes, const lad_buf *object, const lad_decode_opts *opts) {
    LAD_OPTIONS(lad_decode_opts, o, opts);
    LAD_TRY(lad_report_local(o_error, o.site, __func__));
    coding c;
    const lad_err err = open_both(&c, object, bytes, true, o.site);
    return finish(&c, err ? err : decode(&c), o.site, __func__);
}

lad_err lad_drop(const lad_buf *b) {
    lad_graph graph;
    lad_survey survey = {.lists_memory = true};
    lad_err err = lad_graph_open(&graph, b, true, (lad_arg){NULL, 0});
    if (!err) err = lad_survey_graph(&survey, &graph);
    if (!err) lad_free_records(&survey.records, &survey.not_blocks);
    if (!err) lad_free_owned(&survey.memory, &survey.not_blocks);
    if (!err) lad_clear_pointers(&graph.root, graph.base);
    lad_survey_free(&survey);
    return lad_report_local(err, NULL, __func__);
}
