#include "io/global.h"

#include "check/open.h"
#include "context/private.h"
#include "dist/partition.h"
#include "io/two_phase.h"
#include "pack/engine.h"
#include "view/fit.h"

static lad_err add_axis(lad_placement *p, size_t length) {
    LAD_REQUIRE(p->ndim < LAD_MAX_AXES, LAD_ERR_LIMIT, "the array has more than %d axes", LAD_MAX_AXES);
    p->block.box.count[p->ndim] = (ptrdiff_t)length;
    p->shape[p->ndim++] = length;
    return LAD_OK;
}

/// An index map's rows are taken in the order of their ids.
static lad_err place_block(lad_operation *op, const lad_distribution *d, lad_global_array *a) {
    lad_placement *p = &a->placement;
    LAD_TRY(lad_check_same_ranks(d, op->context));
    LAD_TRY(d->kind->find_block(d, &p->block));
    p->ndim = d->local.ndim;
    memcpy(p->shape, d->shape, sizeof p->shape);
    if (!p->block.ascending) return LAD_OK;
    const lad_data rows = a->data;
    const lad_ints order = {p->block.ascending, d->local.count[0], sizeof(int64_t), .basic = LAD_LLONG};
    return lad_data_cut(&a->data, &rows, 1, &(lad_box){.count = {p->block.box.count[0]}}, &order, &op->arena);
}

static lad_err open_locally(lad_operation *op, const lad_buf *b, int arg, bool for_loading, lad_global_array *a) {
    lad_data *data = &a->data;
    lad_placement *p = &a->placement;
    LAD_TRY(lad_engine_open(data, b, for_loading ? LAD_WRITE : LAD_READ, (lad_arg){op->site, arg}, &op->arena));
    if (op->checks) LAD_TRY(lad_check_not_being_filled(data));
    LAD_REQUIRE(data->element && data->item, LAD_ERR_TYPE, "%s has no one type of element that holds data",
                LAD_NAME(data));
    LAD_TRY(lad_dtype_of(data->element, data->is_zip, &op->arena, &a->element));
    a->is_distributed = b->flags & LAD_BUF_ON_;
    if (a->is_distributed) LAD_TRY(lad_check_is_on(b, data->arg));
    LAD_TRY(a->is_distributed ? place_block(op, lad_distribution_of(b), a)
                              : add_axis(p, data->ndim ? data->dim[0].n : data->count));
    for (int k = p->ndim; k < data->ndim; k++) LAD_TRY(add_axis(p, data->dim[k].n));
    a->data_axes = p->ndim;
    for (int k = 0; k < a->element.ndim; k++) LAD_TRY(add_axis(p, a->element.shape[k]));
    a->element.ndim = 0;
    return LAD_OK;
}

/// Collective.
static lad_err line_up_rows(const lad_context *context, lad_placement *p) {
    int64_t rows = p->block.box.count[0], end, total;
    LAD_TRY_MPI(MPI_Scan(&rows, &end, 1, MPI_INT64_T, MPI_SUM, context->private_comm));
    LAD_TRY_MPI(MPI_Allreduce(&rows, &total, 1, MPI_INT64_T, MPI_SUM, context->private_comm));
    p->block.box.start[0] = end - rows;
    p->shape[0] = (size_t)total;
    return LAD_OK;
}

static void state_claims(const lad_global_array *a, const lad_buf *b, bool for_loading, lad_claim *claims) {
    const lad_placement *p = &a->placement;
    const size_t kind = a->is_distributed ? 1 + lad_distribution_of(b)->number : for_loading && a->data.vec;
    const size_t skip = !a->is_distributed, ndim = (size_t)p->ndim - skip;
    claims[0] = (lad_claim){
        kind, LAD_ERR_MISMATCH,
        kind > 1 ? lad_phrase_of("has an array on %s number %zu", lad_distribution_of(b)->kind->name, kind - 1)
                 : lad_phrase_of(kind ? "has a vector" : "has a fixed buffer")};
    claims[1] =
        (lad_claim){lad_hash_dtype(&a->element), LAD_ERR_TYPE, lad_phrase_of("has %s", lad_element_name(&a->data))};
    claims[2] = (lad_claim){
        lad_hash_words(ndim, p->shape + skip), LAD_ERR_SIZE,
        lad_phrase_of(skip ? "has rows of %s" : "has the shape %s", lad_shape_phrase(ndim, p->shape + skip).text)};
}

lad_err lad_open_global_array(lad_operation *op, const lad_buf *b, int arg, bool for_loading, lad_err failed,
                              lad_global_array *a) {
    lad_claim claims[3] = {{0}};
    a->placement = (lad_placement){0};
    const lad_err err = failed ? failed : open_locally(op, b, arg, for_loading, a);
    if (!err) state_claims(a, b, for_loading, claims);
    LAD_TRY(lad_compare_ranks(op->context->private_comm, err, claims, 3));
    LAD_TRY(err);
    if (!a->is_distributed) LAD_TRY(line_up_rows(op->context, &a->placement));
    const lad_dtype whole = lad_whole_dtype(a);
    return lad_measure_field(&whole, &(size_t){0});
}

lad_dtype lad_whole_dtype(const lad_global_array *a) {
    lad_dtype whole = a->element;
    whole.ndim = a->placement.ndim;
    memcpy(whole.shape, a->placement.shape, sizeof whole.shape);
    return whole;
}

/// Each rank moves its own runs.
static lad_err move_directly(lad_passage *p) {
    const size_t own = lad_count_own(p->placement), run = lad_run_length(p->placement);
    if (!own) return LAD_OK;
    LAD_TRY(lad_prepare_pieces(p, run));
    for (size_t i = 0, n; i < own; i += n) {
        n = lad_min_size(p->most, run - i % run);
        char *packed = p->data->dense ? lad_data_start(p->data) + i * p->item : p->packed;
        if (p->writes && !p->data->dense) LAD_TRY(lad_move_own(p, i, n, packed));
        LAD_TRY(lad_move_piece(p, lad_position_of(p->placement, i), n, packed));
        if (!p->writes && !p->data->dense) LAD_TRY(lad_move_own(p, i, n, packed));
    }
    return LAD_OK;
}

/// Collective.
static lad_err move_all(lad_passage *p) {
    enum { LONG_RUN = 1 << 20 }; // bytes
    const MPI_Comm comm = p->op->context->private_comm;
    const size_t own = lad_count_own(p->placement), run = lad_run_length(p->placement);
    int64_t least[] = {own ? (int64_t)run : INT64_MAX, run == own || !own || run * p->item >= LONG_RUN,
                       (int64_t)p->piece_size};
    LAD_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, least, 3, MPI_INT64_T, MPI_MIN, comm));
    p->piece_size = (size_t)least[2];
    return least[1] ? lad_share_error(comm, move_directly(p)) : lad_move_in_two_phases(p, (size_t)least[0]);
}

lad_err lad_write_global_array(lad_operation *op, lad_global_array *a, lad_stored *to) {
    lad_passage p = {
        op, &a->data, &a->placement, to, .writes = true, .item = a->element.size, .piece_size = lad_piece_size(to)};
    LAD_TRY(lad_share_error(op->context->private_comm,
                            lad_plan_conversion(&a->element, &a->element, &op->arena, &p.conversion)));
    return move_all(&p);
}

/// A vector takes its share of whatever rows there are.
static lad_err take_shape(const lad_context *context, const lad_dtype *stored, lad_global_array *a) {
    lad_placement *p = &a->placement;
    const ptrdiff_t rows = stored->ndim ? (ptrdiff_t)stored->shape[0] : 1;
    p->shape[0] = (size_t)rows;
    p->block.box.start[0] = lad_share_start(rows, context->size, context->rank);
    p->block.box.count[0] = lad_share_start(rows, context->size, context->rank + 1) - p->block.box.start[0];
    if (a->data.is_zip || p->ndim > 1) return LAD_OK;
    for (int k = 1; k < stored->ndim; k++) LAD_TRY(add_axis(p, stored->shape[k]));
    a->data_axes = p->ndim;
    return LAD_OK;
}

static const char *explain_rows(const lad_global_array *a, size_t stored) {
    if (a->is_distributed || a->data.vec) return "";
    return stored == 1 && a->data.count == 1 && a->placement.shape[0] > 1
               ? ", one on each rank: load a shared value as lad_span(&x, rank == 0), and broadcast it"
               : ", with the rows of all ranks";
}

static lad_err check_shape(const lad_stored *from, lad_global_array *a) {
    const lad_dtype *stored = &from->array;
    lad_placement *p = &a->placement;
    const size_t ndim = stored->ndim ? (size_t)stored->ndim : 1, *shape = stored->ndim ? stored->shape : &(size_t){1};
    if (lad_is_string(stored) && a->element.size == 1 && (size_t)p->ndim == ndim + 1 && p->shape[ndim] &&
        (size_t)p->block.box.count[ndim] == p->shape[ndim]) // an array of strings
        a->element.size = p->shape[a->data_axes = --p->ndim];
    LAD_REQUIRE((size_t)p->ndim == ndim && memcmp(p->shape, shape, ndim * sizeof *shape) == 0, LAD_ERR_SIZE,
                "it has %s%s, but %s has %s%s", stored->ndim ? "the shape " : "",
                lad_shape_phrase((size_t)stored->ndim, stored->shape).text, LAD_NAME(&a->data),
                lad_shape_phrase((size_t)p->ndim, p->shape).text, explain_rows(a, lad_count_items(stored)));
    LAD_REQUIRE(!from->fortran_order || a->data_axes == p->ndim, LAD_ERR_UNSUPPORTED,
                "it is in Fortran's order, so its last axes cannot fill the elements of %s", LAD_NAME(&a->data));
    return LAD_OK;
}

/// Reads this rank's share of the file, only to see whether every value fits.
static lad_err try_values(lad_passage p) {
    const lad_context *context = p.op->context;
    const ptrdiff_t all = (ptrdiff_t)lad_count_all(p.placement);
    const size_t end = (size_t)lad_share_start(all, context->size, context->rank + 1);
    size_t position = (size_t)lad_share_start(all, context->size, context->rank);
    LAD_TRY(lad_prepare_pieces(&p, end - position));
    for (; position < end; position += p.most)
        LAD_TRY(lad_move_piece(&p, position, lad_min_size(p.most, end - position), p.packed));
    return LAD_OK;
}

/// Gives the vector its room, and `view` the file's axes.
static lad_err fit_vector(lad_global_array *a, lad_data *view) {
    const lad_placement *p = &a->placement;
    bool overflow = false;
    const size_t size = lad_size_mul(lad_count_own(p), a->element.size, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of %s overflows", LAD_NAME(&a->data));
    LAD_TRY(lad_fit_vector(&a->data, size, LAD_FIT, false));
    *view = a->data;
    if (a->data_axes == 1) return LAD_OK;
    view->ndim = a->data_axes;
    size_t stride = (size_t)lad_extent(view->element);
    for (int k = view->ndim; k-- > 0; stride *= view->dim[k].n)
        view->dim[k] = (lad_dim){(size_t)p->block.box.count[k], (ptrdiff_t)stride};
    return lad_data_measure(view, false);
}

static lad_err prepare_reading(lad_passage *p, lad_global_array *a) {
    lad_dtype element = p->stored->array;
    element.ndim = 0;
    if (a->data.vec) LAD_TRY(take_shape(p->op->context, &p->stored->array, a));
    LAD_TRY(check_shape(p->stored, a));
    LAD_TRY(lad_plan_conversion(&element, &a->element, &p->op->arena, &p->conversion));
    p->item = a->element.size;
    return p->conversion.may_fail ? try_values(*p) : LAD_OK;
}

lad_err lad_read_global_array(lad_operation *op, lad_global_array *a, lad_stored *from, bool may_round) {
    const MPI_Comm comm = op->context->private_comm;
    lad_data view = a->data;
    lad_passage p = {op, &view, &a->placement, from, .may_round = may_round, .piece_size = lad_piece_size(from)};
    LAD_TRY(lad_share_error(comm, prepare_reading(&p, a)));
    if (a->data.vec) LAD_TRY(lad_share_error(comm, fit_vector(a, &view)));
    if (from->fortran_order) {
        lad_axis_order order = lad_natural_order(a->placement.ndim), reversed = order;
        for (int k = 0; k < order.n; k++) reversed.axis[k] = (uint8_t)(order.n - 1 - k);
        lad_data_reorder(&view, &order, reversed);
        lad_reverse_placement(&a->placement);
    }
    LAD_TRY(move_all(&p));
    return a->data.vec ? lad_commit_vector(&a->data, a->data.size, LAD_FIT) : LAD_OK;
}
