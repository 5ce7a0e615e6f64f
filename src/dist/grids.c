/* The calls that make a grid, and those that ask it. */
#include "context/private.h"
#include "dist/boxes.h"
#include "dist/division.h"
#include "dist/history.h"
#include "dist/tiling.h"
#include "exec/run.h"

#include <lading/grid.h>

#include <stdlib.h>

typedef struct {
    lad_distribution base;
    lad_partition partition;
} grid;

static const lad_partition *partition_of(const lad_distribution *d) { return &((const grid *)d)->partition; }

static lad_err ghost_routes(const lad_distribution *d, bool corners, lad_arena *arena, lad_routes *routes) {
    return lad_ghost_boxes(partition_of(d), d->context->rank, corners, arena, routes);
}

static lad_err move_routes(lad_operation *op, const lad_distribution *d, const lad_distribution *to, int root,
                           lad_arena *arena, lad_routes *routes) {
    lad_partition whole = {d->local.ndim, root, 1, .ranks = {1, 1, 1, 1, 1, 1, 1, 1}};
    memcpy(whole.shape, partition_of(d)->shape, sizeof whole.shape);
    return lad_move_boxes(partition_of(d), to ? partition_of(to) : &whole, op->context->rank, arena, routes);
}

static lad_err find_block(const lad_distribution *d, lad_block_by_id *block) {
    *block = (lad_block_by_id){.box = lad_block_of(partition_of(d), d->context->rank)};
    return LAD_OK;
}

static const lad_distribution_kind grids = {"grid",      sizeof(grid), ghost_routes,
                                            move_routes, find_block,   .has_widths = true};

typedef struct {
    lad_call call;
    const lad_buf *first, *count; ///< the shape; or the start and the count of a block
    bool adopts;
    lad_grid *grid;
    const lad_grid_opts *options;
} grid_call;

/// Reads one number for each axis.
static lad_err read_axes(lad_operation *op, const lad_buf *b, int arg, const char *what, int *ndim, ptrdiff_t *values) {
    lad_data list;
    LAD_TRY(lad_engine_open(&list, b, LAD_READ, (lad_arg){op->site, arg}, &op->arena));
    LAD_REQUIRE(lad_is_integer(list.basic) && list.ndim <= 1, LAD_ERR_TYPE,
                "%s must be a list of integers, such as lad_shape(ny, nx)", LAD_NAME(&list));
    const size_t size = lad_basics[list.basic].size, n = list.size / size;
    LAD_REQUIRE(n >= 1 && n <= LAD_MAX_AXES, LAD_ERR_LIMIT, "%s has %zu numbers, but a grid has 1 to %d axes",
                LAD_NAME(&list), n, LAD_MAX_AXES);
    char packed[LAD_MAX_AXES * 2 * sizeof(int64_t)];
    LAD_TRY(lad_pack_to_host(&list, 0, list.size, packed));
    for (size_t k = 0; k < n; k++) {
        LAD_REQUIRE(lad_load_integer(packed + k * size, list.basic, &values[k]) && values[k] <= LAD_LONGEST_AXIS,
                    LAD_ERR_OVERFLOW, "%s: the %s on axis %zu is too large", LAD_NAME(&list), what, k);
        LAD_REQUIRE(values[k] >= 0, LAD_ERR_ARG, "%s: on axis %zu, %s", LAD_NAME(&list), k,
                    lad_bad_count(what, values[k]).text);
    }
    *ndim = (int)n;
    return LAD_OK;
}

/// A Cartesian communicator with as many axes gives what the options leave out.
static lad_err read_topology(MPI_Comm comm, lad_partition *p) {
    int topology, ndim = 0, ranks[LAD_MAX_AXES], periodic[LAD_MAX_AXES], place[LAD_MAX_AXES];
    LAD_TRY_MPI(MPI_Topo_test(comm, &topology));
    if (topology == MPI_CART) LAD_TRY_MPI(MPI_Cartdim_get(comm, &ndim));
    if (ndim != p->ndim) return LAD_OK;
    LAD_TRY_MPI(MPI_Cart_get(comm, ndim, ranks, periodic, place));
    bool has_ranks = false, has_periodic = false;
    for (int k = 0; k < ndim; k++) has_ranks |= p->ranks[k] != 0, has_periodic |= p->periodic[k];
    for (int k = 0; k < ndim; k++) {
        if (!has_ranks) p->ranks[k] = ranks[k];
        if (!has_periodic) p->periodic[k] = periodic[k];
    }
    return LAD_OK;
}

static lad_err read_options(const grid_call *c, lad_partition *p) {
    const lad_grid_opts *o = c->options;
    const char *periodic = lad_site_option(c->call.site, ".periodic");
    LAD_REQUIRE(p->ndim == 1 || !periodic || (*periodic != '1' && strncmp(periodic, "true", 4) != 0), LAD_ERR_ARG,
                "without braces, .periodic sets only the first axis: write .periodic = {true, true}");
    for (int k = 0; k < LAD_MAX_AXES; k++) {
        const char *stray = o->widths[k] ? ".widths" : o->periodic[k] ? ".periodic" : o->ranks[k] ? ".ranks" : NULL;
        LAD_REQUIRE(k < p->ndim || !stray, LAD_ERR_ARG, "%s has an entry for axis %d, but the grid has %d ax%cs", stray,
                    k, p->ndim, p->ndim == 1 ? 'i' : 'e');
        LAD_REQUIRE(!o->width || !o->widths[k], LAD_ERR_ARG, "give either .width or .widths");
        LAD_REQUIRE(!o->ranks[k] || !c->adopts, LAD_ERR_ARG, "the blocks are given, so there is no .ranks to choose");
        LAD_REQUIRE(o->ranks[k] >= 0, LAD_ERR_ARG, ".ranks is %d on axis %d", o->ranks[k], k);
        p->width[k] = k < p->ndim ? o->width | o->widths[k] : 0;
        LAD_REQUIRE(p->width[k] >= 0, LAD_ERR_ARG, "%s", lad_bad_count("width", p->width[k]).text);
        LAD_REQUIRE(p->width[k] <= LAD_LONGEST_AXIS, LAD_ERR_OVERFLOW, "a width of %td is too large", p->width[k]);
        p->periodic[k] = o->periodic[k];
        p->ranks[k] = o->ranks[k];
    }
    return read_topology(c->call.comm, p);
}

static lad_err read_call(lad_operation *op, const grid_call *c, lad_partition *p, lad_box *block) {
    LAD_TRY(c->call.refusal);
    LAD_REQUIRE(c->grid, LAD_ERR_ARG, "there is nowhere to put the grid");
    LAD_TRY(read_axes(op, c->first, 1, c->adopts ? "start" : "length", &p->ndim, c->adopts ? block->start : p->shape));
    int counts = p->ndim;
    if (c->adopts) LAD_TRY(read_axes(op, c->count, 2, "count", &counts, block->count));
    LAD_REQUIRE(counts == p->ndim, LAD_ERR_SIZE, "the start has %d axes, but the count has %d", p->ndim, counts);
    LAD_TRY(read_options(c, p));
    return c->adopts ? LAD_OK : lad_choose_ranks(p, &op->arena);
}

/// Collective.
static lad_err compare_calls(const lad_operation *op, const grid_call *c, const lad_partition *p, lad_err err) {
    size_t lists[4][LAD_MAX_AXES];
    for (int k = 0; k < LAD_MAX_AXES; k++) {
        lists[0][k] = (size_t)p->shape[k], lists[1][k] = (size_t)p->width[k];
        lists[2][k] = p->periodic[k], lists[3][k] = c->adopts ? 0 : (size_t)p->ranks[k];
    }
    static const char *const names[] = {"the shape", "the widths", ".periodic", ".ranks"};
    lad_claim claims[4];
    for (size_t i = 0; i < 4; i++)
        claims[i] = (lad_claim){lad_hash_words((size_t)p->ndim, lists[i]), i ? LAD_ERR_MISMATCH : LAD_ERR_SIZE,
                                lad_phrase_of("has %s %s", names[i], lad_shape_phrase((size_t)p->ndim, lists[i]).text)};
    if (c->adopts) claims[0].text = lad_phrase_of("has a block of %d axes", p->ndim);
    return lad_compare_ranks(op->context->private_comm, err, claims, 4);
}

/// Fills in the shapes that the common part has, and checks that their sizes can be counted.
static lad_err measure(grid *g) {
    const lad_partition *p = &g->partition;
    const lad_box block = lad_block_of(p, g->base.context->rank);
    lad_local_shape *local = &g->base.local;
    size_t cells = 1, local_cells = 1;
    bool overflow = false;
    local->ndim = p->ndim;
    for (int k = 0; k < p->ndim; k++) {
        g->base.shape[k] = (size_t)p->shape[k];
        local->count[k] = (size_t)block.count[k];
        local->before[k] = (size_t)p->width[k];
        local->length[k] = local->count[k] + 2 * local->before[k];
        cells = lad_size_mul(cells, g->base.shape[k], &overflow);
        local_cells = lad_size_mul(local_cells, local->length[k], &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the number of cells overflows");
    return LAD_OK;
}

/// Collective.
static lad_err adopt_blocks(lad_operation *op, grid *g, const lad_box *own, lad_box *blocks) {
    const MPI_Comm comm = op->context->private_comm;
    lad_partition *p = &g->partition;
    LAD_TRY_MPI(MPI_Allgather(own, sizeof *own, MPI_BYTE, blocks, sizeof *own, MPI_BYTE, comm));
    lad_err err = lad_take_blocks(p, blocks, &op->arena);
    if (!err) err = measure(g);
    LAD_TRY(lad_share_error(comm, err ? err : lad_check_block_is_alone(p, op->context->rank)));
    return lad_share_error(comm, lad_check_no_hole(p));
}

static void publish(grid *g, lad_grid *out) {
    const lad_partition *p = &g->partition;
    const lad_box block = lad_block_of(p, g->base.context->rank);
    *out = (lad_grid){lad_distribution_retain(&g->base), .ndim = p->ndim};
    memcpy(out->start, block.start, (size_t)p->ndim * sizeof *out->start);
    memcpy(out->count, block.count, (size_t)p->ndim * sizeof *out->count);
    for (int k = 0; k < p->ndim; k++) {
        out->shape[k] = p->shape[k];
        out->width[k] = p->width[k];
        out->local[k] = (ptrdiff_t)g->base.local.length[k];
        out->ranks[k] = p->ranks[k];
        out->periodic[k] = p->periodic[k];
    }
}

static lad_err make_grid(lad_operation *op, const grid_call *c, const lad_partition *p, grid **g, lad_box **blocks) {
    lad_distribution *d;
    LAD_TRY(lad_distribution_make(op, &grids, &d));
    *g = (grid *)d;
    (*g)->partition = *p;
    if (!c->adopts) return measure(*g);
    LAD_GOT(*blocks = lad_arena_alloc(&d->arena, (size_t)p->size, sizeof **blocks));
    return LAD_OK;
}

static lad_err create(lad_operation *op, const lad_call *call) {
    const grid_call *c = (const grid_call *)call;
    LAD_TRY(lad_begin_creating(op));
    lad_partition p = {.size = op->context->size};
    lad_box own = {{0}, {0}}, *blocks = NULL;
    grid *g = NULL;
    lad_err err = read_call(op, c, &p, &own);
    if (!err) err = make_grid(op, c, &p, &g, &blocks);
    LAD_TRY(compare_calls(op, c, &p, err));
    LAD_TRY(err);
    if (c->adopts) LAD_TRY(adopt_blocks(op, g, &own, blocks));
    publish(g, c->grid);
    return LAD_OK;
}

static lad_err run(const grid_call *c) { return lad_run_creation(create, &c->call, c->grid, sizeof *c->grid); }

lad_err lad_grid_create(MPI_Comm comm, const lad_buf *shape, lad_grid *g, const lad_grid_opts *opts) {
    LAD_OPTIONS(lad_grid_opts, o, opts);
    return run(&(grid_call){{LAD_CALL(comm)}, shape, NULL, false, g, &o});
}

lad_err lad_grid_adopt(MPI_Comm comm, const lad_buf *start, const lad_buf *count, lad_grid *g,
                       const lad_grid_opts *opts) {
    LAD_OPTIONS(lad_grid_opts, o, opts);
    return run(&(grid_call){{LAD_CALL(comm)}, start, count, true, g, &o});
}

lad_err lad_grid_free(lad_grid *g) { return lad_distribution_free(g, sizeof *g); }

static lad_err allocate(const lad_distribution *d, ptrdiff_t cell_size, void **memory) {
    enum { ALIGN = 64 };
    LAD_TRY(lad_check_made(d));
    LAD_REQUIRE(cell_size >= 0, LAD_ERR_ARG, "%s", lad_bad_count("size", cell_size).text);
    bool overflow = false;
    size_t size = (size_t)cell_size;
    for (int k = 0; k < d->local.ndim; k++) size = lad_size_mul(size, d->local.length[k], &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the local array overflows");
    LAD_GOT(*memory = lad_allocate_aligned(size, ALIGN));
    memset(*memory, 0, size);
    return LAD_OK;
}

void *lad_grid_alloc(const lad_grid *g, ptrdiff_t cell_size, const char *site) {
    void *memory = NULL;
    lad_raise_on_distribution(allocate(lad_state_of(g), cell_size, &memory), lad_state_of(g), site, __func__);
    return memory;
}

static lad_err find_owner(const lad_distribution *d, size_t ndim, const ptrdiff_t *cell, int *owner) {
    LAD_TRY(lad_check_made(d));
    LAD_REQUIRE(ndim == (size_t)d->local.ndim && cell, LAD_ERR_INDEX,
                "the cell has %zu indices, but the grid has %d axes", cell ? ndim : 0, d->local.ndim);
    *owner = lad_owner_of(partition_of(d), cell);
    return LAD_OK;
}

int lad_grid_owner(const lad_grid *g, size_t ndim, const ptrdiff_t *cell, const char *site) {
    int owner = -1;
    lad_raise_on_distribution(find_owner(lad_state_of(g), ndim, cell, &owner), lad_state_of(g), site, __func__);
    return owner < 0 ? MPI_PROC_NULL : owner;
}
