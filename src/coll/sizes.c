#include "coll/sizes.h"

#include "bridge/reduce.h"

#include <string.h>

/* A slot is a size, and then room for a short block. The size's top bits carry the sender's flags to all ranks. */
#define NEEDS_LARGE (UINT64_C(1) << 63)
#define NEEDS_SECOND_ROUND (UINT64_C(1) << 62)
#define FLAGS (NEEDS_LARGE | NEEDS_SECOND_ROUND)

/// A slot of this size still fits the libraries' cheapest message. Among many ranks slots shrink, so that a round
/// never carries much that may be of no use.
static size_t slot_size(const lad_posts *posts) {
    enum { LONGEST = 96, IN_ALL = 2048 };
    const size_t ranks = (size_t)posts->size;
    if (lad_library.count_limit < IN_ALL) return sizeof(uint64_t); // lowered by a test, to reach the large method
    if (ranks * LONGEST <= IN_ALL) return LONGEST;
    return lad_max_size(IN_ALL / ranks / sizeof(uint64_t), 1) * sizeof(uint64_t);
}

/// In a gather all ranks add up all sizes. Otherwise a sender asks for the large method, and in an all-to-all it does
/// that for any block so long that one like it from every rank would be too much.
static uint64_t own_flags(const lad_exchange *x, const lad_blocks *in, size_t sources, size_t room) {
    const size_t limit = lad_library.count_limit;
    size_t longest = 0;
    for (size_t i = 0; i < in->n; i++) longest = lad_max_size(longest, in->size[i]);
    const bool large =
        in->n && (in->total > limit || (x->how.pattern == LAD_ALLTOALL && (uint64_t)longest * sources > limit));
    return (large ? NEEDS_LARGE : 0) | (longest > room ? NEEDS_SECOND_ROUND : 0);
}

/// An input is staged this early only if it is packed already, on the host.
static lad_err read_block(const lad_operand *in, size_t i, char *to) {
    if (!in->payload.staged) return lad_pack_to_host(&in->data, in->blocks.offset[i], in->blocks.size[i], to);
    memcpy(to, in->payload.bytes + in->wire_offset[i], in->blocks.size[i]);
    return LAD_OK;
}

static lad_err fill_slots(const lad_operand *in, uint64_t flags, char *slots, size_t slot) {
    for (size_t i = 0; in && i < in->blocks.n; i++, slots += slot) {
        const uint64_t head = in->blocks.size[i] | flags;
        memcpy(slots, &head, sizeof head);
        if (!(flags & NEEDS_SECOND_ROUND)) LAD_TRY(read_block(in, i, slots + sizeof head));
    }
    return LAD_OK;
}

static lad_err among_all(lad_exchange *x, size_t n, lad_sizes *sizes) {
    lad_operation *op = &x->op;
    // In a gather too every rank needs the flags, to know what the second round is.
    const lad_pattern pattern = x->how.pattern == LAD_GATHER ? LAD_ALLGATHER : x->how.pattern;
    const size_t slot = slot_size(&op->posts);
    const size_t own = op->in ? op->in->blocks.n : 0;
    char *theirs = lad_arena_alloc(&op->arena, n + own, slot);
    LAD_GOT(theirs);
    char *mine = memset(theirs + n * slot, 0, own * slot);
    uint64_t flags = op->in ? own_flags(x, &op->in->blocks, n, slot - sizeof flags) : 0;
    LAD_TRY(fill_slots(op->in, flags, mine, slot));
    LAD_TRY(lad_exchange_bytes(&op->posts, pattern, x->how.root, op->in ? mine : NULL, theirs, slot));
    if (pattern == LAD_BCAST && op->in) theirs = mine; // the root gets no copy

    size_t total = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t head;
        memcpy(&head, theirs + i * slot, sizeof head);
        flags |= head;
        total += sizes->sent[i] = (size_t)(head & ~FLAGS);
        sizes->offsets[i] = i * slot + sizeof head;
    }
    sizes->large = flags & NEEDS_LARGE || total > lad_library.count_limit;
    if (!(flags & NEEDS_SECOND_ROUND)) sizes->blocks = theirs;
    return LAD_OK;
}

/// Among neighbours, between groups and in a plan, the sizes travel alone: one to each target, and one from each
/// source.
typedef struct lad_plain_sizes {
    lad_mpi_exchange mpi;
    size_t *sent;
} plain_sizes;

static lad_err prepare_among_neighbors(lad_exchange *x, plain_sizes *p, size_t *own) {
    const lad_neighbors *peers = &x->role.peers;
    const size_t n = lad_max_size(lad_max_size(peers->sources, peers->targets), 1);
    lad_blocks words;
    LAD_TRY(lad_blocks_make(&words, n, &x->op.arena));
    for (size_t i = 0; i < n; i++) words.size[i] = sizeof(size_t);
    LAD_TRY(lad_blocks_line_up(&words));
    const lad_wire_blocks in = {(char *)own, peers->targets, words.size, words.offset, LAD_BYTE, 0};
    const lad_wire_blocks out = {(char *)p->sent, peers->sources, words.size, words.offset, LAD_BYTE, 0};
    return lad_prepare_among_neighbors(&x->op.posts, &p->mpi, peers, &in, &out);
}

lad_err lad_prepare_sizes(lad_exchange *x) {
    lad_operation *op = &x->op;
    const lad_neighbors *peers = &x->role.peers;
    x->plain_sizes = NULL;
    if (!x->role.among_neighbors && !op->posts.inter && !op->planned) return LAD_OK;
    plain_sizes *p = x->plain_sizes = lad_arena_alloc(&op->arena, 1, sizeof *p);
    size_t *own = lad_arena_zeroed(&op->arena, peers->targets + peers->sources, sizeof *own);
    LAD_GOT(p && own);
    p->sent = own + peers->targets; // nothing comes from beyond an edge
    for (size_t i = 0; op->in && i < peers->targets; i++) own[i] = op->in->blocks.size[x->role.split_in ? i : 0];
    if (x->role.among_neighbors) return prepare_among_neighbors(x, p, own);
    p->mpi.pattern = LAD_ALLTOALL;
    return lad_prepare_regular(&op->posts, &p->mpi, own, p->sent, sizeof *own, LAD_BYTE);
}

/// Neighbours cannot reach one decision on the large method, and need none.
static lad_err alone(lad_exchange *x, lad_sizes *sizes) {
    lad_operation *op = &x->op;
    plain_sizes *p = x->plain_sizes;
    LAD_TRY(lad_post_exchange(&op->posts, &p->mpi));
    lad_complete_posts(&op->posts, true);
    LAD_TRY(lad_posts_result(&op->posts));
    lad_posts_restart(&op->posts);
    sizes->sent = x->role.split_out || !x->role.receives ? p->sent : p->sent + x->how.root;
    if (x->role.among_neighbors) return LAD_OK;
    size_t total = 0;
    for (size_t i = 0; i < x->role.peers.sources; i++) total += p->sent[i];
    int64_t large = lad_max_size(total, op->in ? op->in->blocks.total : 0) > lad_library.count_limit, any;
    LAD_TRY(lad_make_private(op->context));
    LAD_TRY(
        lad_reduce_words(&(lad_posts){.comm = op->context->merged_comm}, LAD_ALLREDUCE, LAD_OP_BOR, &large, &any, 1));
    sizes->large = any;
    return LAD_OK;
}

lad_err lad_exchange_sizes(lad_exchange *x, lad_sizes *sizes) {
    *sizes = (lad_sizes){0};
    if (x->plain_sizes) return alone(x, sizes);
    const size_t n = x->role.split_out ? x->role.peers.sources : 1;
    LAD_GOT(sizes->sent = lad_arena_alloc(&x->op.arena, n, 2 * sizeof(size_t)));
    sizes->offsets = sizes->sent + n;
    return among_all(x, n, sizes);
}
