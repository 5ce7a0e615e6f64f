#include "coll/varying.h"

#include "coll/sizes.h"
#include "exec/checks.h"
#include "exec/sparse.h"
#include "view/fit.h"

#include <string.h>

static size_t own_block(const lad_exchange *x, bool split) { return split ? (size_t)x->op.posts.rank : 0; }

static bool sends_from_output(const lad_exchange *x) { return x->role.in_place && x->role.receives; }

static lad_err find_input_blocks(lad_exchange *x, const lad_buf *b) {
    lad_operand *in = &x->in;
    LAD_REQUIRE(!sends_from_output(x) || lad_has_parts(b), LAD_ERR_BUFFER,
                "in place, %s needs lad_parts to say where the blocks are", LAD_NAME(&in->data));
    const bool split = x->role.split_in || sends_from_output(x);
    LAD_TRY(lad_blocks_make(&in->blocks, split ? x->role.peers.targets : 1, &x->op.arena));
    if (!lad_has_parts(b) || !split) return lad_blocks_split(&in->blocks, &in->data);
    LAD_TRY(lad_blocks_read(&in->blocks, b, &in->data));
    LAD_TRY(lad_blocks_check_inside(&in->blocks, &in->data));
    if (x->role.split_in) return LAD_OK;
    const size_t own = own_block(x, true), size = in->blocks.size[own], offset = in->blocks.offset[own];
    in->blocks = (lad_blocks){1, &in->blocks.size[own], &in->blocks.offset[own], size, offset + size};
    return LAD_OK;
}

static lad_err reserve_returned(lad_any_vec *vec, size_t n) {
    return vec ? lad_vec_grow(vec, n, sizeof(size_t)) : LAD_OK;
}

/// Reads the output's lad_parts, if it has them; or with known counts, takes its size for its one block.
static lad_err find_output_blocks(lad_exchange *x, const lad_buf *b, bool known) {
    lad_operand *out = &x->out;
    const size_t n = x->role.split_out ? x->role.peers.sources : 1;
    LAD_TRY(lad_blocks_make(&out->blocks, n, &x->op.arena));
    LAD_TRY(reserve_returned(x->how.recv_counts, n));
    LAD_TRY(reserve_returned(x->how.recv_displs, n));
    if (!lad_has_parts(b)) {
        LAD_REQUIRE(!known || (!x->role.split_out && !out->data.vec), LAD_ERR_BUFFER,
                    "no counts are exchanged with .counts_known or .async, so %s needs lad_parts",
                    LAD_NAME(&out->data));
        return known ? lad_blocks_split(&out->blocks, &out->data) : LAD_OK;
    }
    LAD_TRY(lad_blocks_read(&out->blocks, b, &out->data));
    LAD_TRY(lad_blocks_check_disjoint(&out->blocks, &out->data, &x->op.arena));
    return out->data.vec ? LAD_OK : lad_blocks_check_inside(&out->blocks, &out->data);
}

static lad_err mismatch(const lad_exchange *x, size_t i, size_t sent) {
    const lad_data *out = &x->out.data;
    return LAD_FAIL(LAD_ERR_SIZE, "%s expects %s from %s %zu, which sends %s", LAD_NAME(out),
                    lad_amount_and_size(out, x->out.blocks.size[i]).text,
                    x->role.among_neighbors ? "neighbour" : "rank", x->role.split_out ? i : (size_t)x->how.root,
                    lad_size_phrase(sent).text);
}

/// Makes room for the output's blocks, which the user has `given` or not. `sent` are the senders' sizes, or NULL if
/// they are not exchanged.
static lad_err settle_output(lad_exchange *x, bool given, const size_t *sent) {
    lad_blocks *blocks = &x->out.blocks;
    lad_data *out = &x->out.data;
    if (sent && !given) {
        memcpy(blocks->size, sent, blocks->n * sizeof *sent);
        LAD_TRY(lad_blocks_line_up(blocks));
        for (size_t i = 0; out->element && out->item && i < blocks->n; i++)
            LAD_REQUIRE(sent[i] % out->item == 0, LAD_ERR_SIZE,
                        "%s holds %s of %zu bytes each, but a block of %zu bytes arrives", LAD_NAME(out),
                        lad_element_name(out), out->item, sent[i]);
        return lad_size_output(&x->out, blocks->total, 1, NULL);
    }
    for (size_t i = 0; i < blocks->n; i++) {
        if (lad_is_absent(&x->role, i)) {
            blocks->total -= blocks->size[i];
            blocks->size[i] = 0;
        } else if (sent && sent[i] != blocks->size[i]) {
            return mismatch(x, i, sent[i]);
        }
    }
    x->out.arrived = blocks->end;
    return out->vec ? lad_fit_vector(out, blocks->end, x->how.resize, blocks->total != blocks->end) : LAD_OK;
}

/// The output has been refused, but the other ranks are already under way: receive into a temporary, report later.
static lad_err take_part_anyway(lad_exchange *x, lad_err err, const size_t *sent) {
    lad_operand *out = &x->out;
    x->op.error = err;
    memcpy(out->blocks.size, sent, out->blocks.n * sizeof *sent);
    out->data.element = NULL;
    for (size_t i = 0; i < out->blocks.n; i++)
        if (out->data.basic && sent[i] % lad_basics[out->data.basic].size) out->data.basic = LAD_MIXED;
    return lad_blocks_line_up(&out->blocks);
}

/// What can be checked of known counts: the block that a rank sends to itself.
static lad_err check_own_block(const lad_exchange *x) {
    const lad_role *role = &x->role;
    if (!role->sends || !role->receives || role->among_neighbors || x->op.posts.inter) return LAD_OK;
    const size_t sent = x->in.blocks.size[own_block(x, role->split_in)], slot = own_block(x, role->split_out);
    return sent == x->out.blocks.size[slot] ? LAD_OK : mismatch(x, slot, sent);
}

/// Whether MPI's int counts reach an operand's blocks: where they lie, or failing that, lined up in a copy.
static lad_err check_reach(const lad_operand *operand, bool limited, unsigned *flags) {
    if (!operand || !limited) return LAD_OK;
    const lad_wire_blocks wire = lad_wire_of(operand, NULL);
    LAD_REQUIRE(lad_blocks_fit(operand->blocks.total, wire.basic, wire.item), LAD_ERR_LIMIT,
                "%s has parts of %s in all, more than MPI can count: pass .large = true on every rank",
                LAD_NAME(&operand->data), lad_amount(&operand->data, operand->blocks.total).text);
    if (!lad_blocks_fit(operand->blocks.end, wire.basic, wire.item)) *flags |= LAD_FORCE_COPY;
    return LAD_OK;
}

static lad_err prepare_densely(lad_exchange *x, bool known) {
    const bool given = x->given;
    const lad_role *role = &x->role;
    lad_operation *op = &x->op;
    lad_sizes sizes = {.large = x->how.large};
    LAD_TRY(known ? check_own_block(x) : lad_exchange_sizes(x, &sizes));
    const size_t *sent = sizes.sent;
    if (sizes.blocks && !role->receives) return LAD_OK;
    if (sizes.blocks) {
        LAD_TRY(settle_output(x, given, sent));
        return lad_stage_received(op, sizes.blocks, sizes.offsets);
    }

    const bool limited = !sizes.large && !role->among_neighbors;
    unsigned in_flags = x->stage_flags | (sends_from_output(x) ? LAD_FORCE_COPY : 0U), out_flags = x->stage_flags;
    LAD_TRY(check_reach(op->in, limited && role->split_in, &in_flags));
    if (known) LAD_TRY(check_reach(op->out, limited && role->split_out, &out_flags)); // before a vector grows

    const lad_err refusal = role->receives ? settle_output(x, given, sent) : LAD_OK;
    if (refusal) LAD_TRY(sent && !op->planned ? take_part_anyway(x, refusal, sent) : refusal);
    LAD_TRY(check_reach(op->out, limited && role->split_out, &out_flags));
    if (role->in_place && !role->receives)
        x->in.blocks.size[own_block(x, true)] = 0; // a scatter's root keeps its block
    LAD_TRY(lad_stage_input(op, in_flags));
    LAD_TRY(lad_stage_output(op, refusal ? LAD_FORCE_COPY | out_flags : out_flags));
    const bool in_is_marked = sends_from_output(x) ? x->out_is_marked : x->in_is_marked;
    if (op->in && in_is_marked && !x->stage_flags) LAD_TRY(lad_payload_keep_on_device(&x->in.payload, &op->arena));
    if (op->out && x->out_is_marked && !x->stage_flags)
        LAD_TRY(lad_payload_keep_on_device(&x->out.payload, &op->arena));
    return lad_prepare_blocks(x, sizes.large);
}

/// The output's blocks stay where they were received, and are unpacked from there.
static lad_err exchange_sparsely(lad_exchange *x, bool given, const int *partners) {
    lad_operation *op = &x->op;
    lad_blocks *blocks = &x->out.blocks;
    lad_err unsent = lad_stage_input(op, 0);
    if (!unsent) unsent = lad_payload_pack(&x->in.payload);
    lad_sparse_exchange sparse = {lad_wire_of(op->in, NULL), partners, .out_basic = x->out.data.basic};
    LAD_TRY(lad_exchange_sparse(op, &sparse, unsent));

    const bool by_rank = blocks->n != 0;
    if (!by_rank) LAD_TRY(lad_blocks_make(blocks, sparse.n, &op->arena));
    size_t *sent = lad_arena_zeroed(&op->arena, blocks->n, 2 * sizeof *sent);
    LAD_GOT(sent);
    size_t *addresses = sent + blocks->n;
    for (size_t i = 0; i < sparse.n; i++) {
        const lad_parcel *parcel = &sparse.parcels[i];
        const size_t slot = by_rank ? (size_t)parcel->source : i;
        sent[slot] = parcel->size;
        addresses[slot] = (size_t)(uintptr_t)parcel->bytes;
    }
    LAD_TRY(settle_output(x, given, sent));
    return lad_stage_received(op, NULL, addresses);
}

lad_err lad_prepare_from_blocks(lad_exchange *x, const lad_buf *out, const int *partners) {
    const lad_exchange_options *how = &x->how;
    const bool background = x->op.posts.background, known = how->counts_known || (background && !x->op.planned);
    const bool given = x->given = x->role.receives && lad_has_parts(out);
    LAD_REQUIRE(!how->sparse || !background, LAD_ERR_ARG,
                ".sparse finds its partners as it goes, so it cannot run in the background or in a plan");
    const bool needs_every_rank = !how->sparse || given || how->recv_counts || how->recv_displs;
    if (x->role.receives && needs_every_rank) LAD_TRY(find_output_blocks(x, out, known && !how->sparse));
    if (how->sparse || !known) LAD_TRY(lad_agree(&x->op));
    if (how->sparse) return exchange_sparsely(x, given, partners);
    if (!known) LAD_TRY(lad_prepare_sizes(x));
    x->op.unsettled = x->op.planned && !known;
    return x->op.unsettled ? LAD_OK : prepare_densely(x, known);
}

static lad_err settle(lad_operation *op) {
    LAD_TRY(prepare_densely((lad_exchange *)op, false));
    lad_return_blocks((lad_exchange *)op);
    return LAD_OK;
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    lad_exchange *x = (lad_exchange *)op;
    const lad_exchange_call *c = (const lad_exchange_call *)call;
    LAD_TRY(lad_open_exchange(x, c, true));
    if (x->role.sends && !x->in.blocks.n)
        LAD_TRY(find_input_blocks(x, sends_from_output(x) ? c->base.out : c->base.in));
    return lad_prepare_from_blocks(x, c->base.out, NULL);
}

const lad_kind lad_varying_exchange = {LAD_EXCHANGE_STEPS(prepare), .settle = settle};
