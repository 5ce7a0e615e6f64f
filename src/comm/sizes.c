#include "comm/sizes.h"

#include "comm/stage.h"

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
static uint64_t own_flags(const lad_task *task, size_t sources, size_t room) {
    const lad_blocks *in = &task->in.blocks;
    const size_t limit = lad_library.count_limit;
    size_t longest = 0;
    for (size_t i = 0; i < in->n; i++) longest = lad_max_size(longest, in->size[i]);
    const bool large =
        in->n && (in->total > limit || (task->call.pattern == LAD_ALLTOALL && (uint64_t)longest * sources > limit));
    return (large ? NEEDS_LARGE : 0) | (longest > room ? NEEDS_SECOND_ROUND : 0);
}

static lad_err fill_slots(const lad_side *in, uint64_t flags, char *slots, size_t slot) {
    for (size_t i = 0; i < in->blocks.n; i++, slots += slot) {
        const uint64_t head = in->blocks.size[i] | flags;
        memcpy(slots, &head, sizeof head);
        if (!(flags & NEEDS_SECOND_ROUND)) LAD_TRY(lad_read_block(in, i, slots + sizeof head));
    }
    return LAD_OK;
}

static lad_err among_all(lad_task *task, const lad_role *role, size_t n, lad_sizes *sizes) {
    // In a gather too every rank needs the flags, to know what the second round is.
    const lad_pattern pattern = task->call.pattern == LAD_GATHER ? LAD_ALLGATHER : task->call.pattern;
    const size_t slot = slot_size(&task->posts);
    char *theirs = lad_arena_zeroed(&task->arena, n + task->in.blocks.n, slot);
    LAD_GOT(theirs);
    char *mine = theirs + n * slot;
    uint64_t flags = own_flags(task, n, slot - sizeof flags);
    LAD_TRY(fill_slots(&task->in, flags, mine, slot));
    LAD_TRY(lad_post_regular(&task->posts, pattern, role->sends ? mine : NULL, theirs, slot, LAD_BYTE));

    size_t total = 0, *offsets = sizes->sent + n; // lad_exchange_sizes has made room for both lists
    for (size_t i = 0; i < n; i++) {
        uint64_t head;
        memcpy(&head, theirs + i * slot, sizeof head);
        flags |= head;
        total += sizes->sent[i] = (size_t)(head & ~FLAGS);
        offsets[i] = i * slot + sizeof head;
    }
    sizes->large = flags & NEEDS_LARGE || total > lad_library.count_limit;
    sizes->complete = !(flags & NEEDS_SECOND_ROUND);
    if (sizes->complete) lad_stage_received(&task->out, theirs, offsets);
    return LAD_OK;
}

/// Neighbours cannot reach one decision, and need none.
static lad_err among_neighbors(lad_task *task, const lad_role *role, size_t *sent) {
    const size_t n = lad_max_size(lad_max_size(role->peers.sources, role->peers.targets), 1);
    lad_blocks words;
    LAD_TRY(lad_blocks_make(&words, n, &task->arena));
    for (size_t i = 0; i < n; i++) words.size[i] = sizeof(size_t);
    LAD_TRY(lad_blocks_line_up(&words));
    const lad_wire_blocks in = {(char *)task->in.blocks.size, task->in.blocks.n, words.size, words.offset, LAD_BYTE, 0};
    const lad_wire_blocks out = {(char *)sent, role->peers.sources, words.size, words.offset, LAD_BYTE, 0};
    return lad_post_neighbors(&task->posts, &role->peers, &in, &out);
}

lad_err lad_exchange_sizes(lad_task *task, const lad_role *role, lad_sizes *sizes) {
    const size_t n = role->split_out ? role->peers.sources : 1;
    *sizes = (lad_sizes){.sent = lad_arena_zeroed(&task->arena, n, 2 * sizeof(size_t))};
    LAD_GOT(sizes->sent);
    return role->among_neighbors ? among_neighbors(task, role, sizes->sent) : among_all(task, role, n, sizes);
}
