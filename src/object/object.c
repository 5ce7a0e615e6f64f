/* Opening an object, and choosing its codec. */
#include "base/settings.h"
#include "object/codecs.h"

#include <stdlib.h>

const char *lad_object_fault(const lad_buf *b) {
    const uint32_t allowed = LAD_BUF_OBJECT_ | LAD_BUF_CONST_ | LAD_BUF_VEC_ | LAD_BUF_VALUE_ | LAD_BUF_LITERAL_;
    if (b->flags & LAD_BUF_DEVICE_) return LAD_NO_DEVICE_OBJECTS;
    return b->flags & ~allowed ? "an object is one value, a whole array, a span or a vector" : NULL;
}

static lad_err open_graph(lad_graph *graph, const lad_buf *b, bool write) {
    LAD_REQUIRE(b, LAD_ERR_BUFFER, "it is NULL");
    LAD_REQUIRE(!lad_buf_is_bad(b), lad_buf_error(b), "%s", b->error.text);
    LAD_REQUIRE(!lad_object_fault(b), LAD_ERR_BUFFER, "%s", lad_object_fault(b));
    LAD_REQUIRE(!write || !(b->flags & LAD_BUF_CONST_), LAD_ERR_BUFFER,
                "it is const or input only, and cannot be an output");
    LAD_TRY(lad_settings_load());
    lad_buf plain = *b;
    plain.flags &= ~(uint32_t)LAD_BUF_OBJECT_;
    LAD_REQUIRE(plain.flags & LAD_BUF_VEC_ ? plain.data != NULL : lad_buf_settle(&plain, "lad_object"),
                lad_buf_is_bad(&plain) ? plain.error.code : LAD_ERR_BUFFER, "%s",
                lad_buf_is_bad(&plain) ? plain.error.text : "the vector is NULL");
    lad_node *node;
    LAD_TRY(lad_node_of(b->type, &node));
    LAD_TRY(lad_schema_of(node, &graph->schema));
    graph->base = b->flags & LAD_BUF_VALUE_ ? lad_address(b->value, 0) : b->data;
    graph->options = b->object;
    graph->root = (lad_member){
        "", b->flags & LAD_BUF_VEC_ ? LAD_FIELD_VEC : LAD_FIELD_PLAIN, plain.ndim, 0, 1, {0}, graph->schema->root};
    for (int k = 0; k < plain.ndim; k++) graph->root.count *= graph->root.shape[k] = plain.shape[k];
    return LAD_OK;
}

static lad_err blame(const lad_graph *graph, lad_err err) { return err ? lad_blame(err, LAD_NAME(graph)) : LAD_OK; }

lad_err lad_graph_open(lad_graph *graph, const lad_buf *b, bool write, lad_arg arg) {
    graph->arg = arg;
    return blame(graph, open_graph(graph, b, write));
}

#ifndef LAD_HAVE_JSON
static lad_err no_json(void) {
    return LAD_FAIL(LAD_ERR_UNSUPPORTED, "JSON needs json-c, and this Lading was built without it");
}

lad_err lad_json_write(const lad_graph *graph, lad_survey *survey, lad_any_vec *bytes, size_t at, size_t *end) {
    return (void)graph, (void)survey, (void)bytes, (void)at, (void)end, no_json();
}

lad_err lad_json_read(lad_builder *builder, const char *text, size_t size) {
    return (void)builder, (void)text, (void)size, no_json();
}
#endif

lad_err lad_graph_encode(const lad_graph *graph, lad_any_vec *bytes, size_t at, size_t *end) {
    lad_survey survey = {0};
    lad_err err = lad_survey_graph(&survey, graph);
    if (!err)
        err = (graph->options & LAD_OBJECT_JSON ? lad_json_write : lad_binary_write)(graph, &survey, bytes, at, end);
    lad_survey_free(&survey);
    return blame(graph, err);
}

/// Decodes into the builder's draft. Whatever the result, lad_builder_end must follow.
static lad_err build(lad_builder *builder, const lad_graph *graph, const char *bytes, size_t size) {
    LAD_TRY(lad_builder_begin(builder, graph));
    LAD_REQUIRE(size, LAD_ERR_FORMAT, "the data is empty");
    const bool binary =
        *bytes == LAD_MAGIC[0] || (size >= LAD_MAGIC_SIZE && memcmp(bytes + 1, &LAD_MAGIC[1], LAD_MAGIC_SIZE - 1) == 0);
    return (binary ? lad_binary_read : lad_json_read)(builder, bytes, size);
}

lad_err lad_graph_decode(const lad_graph *graph, const char *bytes, size_t size) {
    lad_builder builder;
    return blame(graph, lad_builder_end(&builder, build(&builder, graph, bytes, size)));
}

static lad_graph element_of(const lad_graph *list, char *elements, size_t i) {
    lad_graph one = *list;
    one.base = elements + i * list->root.class->size;
    one.root = (lad_member){"", LAD_FIELD_PLAIN, .count = 1, .class = list->root.class};
    return one;
}

size_t lad_graph_length(const lad_graph *graph) {
    return graph->root.kind == LAD_FIELD_VEC ? ((const lad_any_vec *)(void *)graph->base)->len : graph->root.count;
}

lad_err lad_graph_check_list(const lad_graph *graph, size_t n, const char *peers, bool write) {
    const bool is_vec = graph->root.kind == LAD_FIELD_VEC;
    LAD_REQUIRE(is_vec || graph->root.ndim == 1, LAD_ERR_BUFFER,
                "%s must be a vector or an array with an object for each rank", LAD_NAME(graph));
    const size_t length = is_vec && write ? n : lad_graph_length(graph);
    LAD_REQUIRE(length == n, LAD_ERR_SIZE, "%s holds %zu objects, but there are %zu %s", LAD_NAME(graph), length, n,
                peers);
    return LAD_OK;
}

lad_err lad_graph_encode_each(const lad_graph *graph, size_t n, lad_any_vec *bytes, size_t *sizes) {
    char *elements = graph->root.kind == LAD_FIELD_VEC ? lad_load_pointer(graph->base) : graph->base;
    for (size_t i = 0, end = 0; i < n; i++) {
        const lad_graph one = element_of(graph, elements, i);
        LAD_TRY(lad_graph_encode(&one, bytes, bytes->len, &end));
        sizes[i] = end - bytes->len;
        bytes->len = end;
    }
    return LAD_OK;
}

static lad_err decode_into(const lad_graph *graph, char *elements, size_t n, const char *bytes, const size_t *sizes,
                           const char *source) {
    struct pending {
        lad_graph graph;
        lad_builder builder;
    } *each = lad_allocate(n, sizeof *each);
    LAD_GOT(each);
    lad_err err = LAD_OK;
    size_t begun = 0;
    for (; begun < n && !err; bytes += sizes[begun++]) {
        if (!sizes[begun]) continue;
        each[begun].graph = element_of(graph, elements, begun);
        err = build(&each[begun].builder, &each[begun].graph, bytes, sizes[begun]);
        if (err) lad_blame(err, lad_phrase_of("%s %zu", source, begun).text);
    }
    for (size_t i = 0; i < begun; i++) lad_builder_end(&each[i].builder, err);
    free(each);
    return err;
}

lad_err lad_graph_decode_each(const lad_graph *graph, size_t n, const char *bytes, const size_t *sizes,
                              const char *source) {
    if (graph->root.kind != LAD_FIELD_VEC)
        return blame(graph, decode_into(graph, graph->base, n, bytes, sizes, source));
    const lad_class *class = graph->root.class;
    const lad_any_vec vec = {lad_allocate_aligned(n * class->size, class->node->align), n, n};
    LAD_GOT(vec.data);
    memset(vec.data, 0, n * class->size);
    const lad_err err = decode_into(graph, vec.data, n, bytes, sizes, source);
    if (err)
        free(vec.data);
    else
        memcpy(graph->base, &vec, sizeof vec);
    return blame(graph, err);
}
