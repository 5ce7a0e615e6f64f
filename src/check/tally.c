/* A plain receive of the right length fails, and ends the job. So that its rank can then name the line, a sender
 * announces each line once to each receiver. */
#include "check/tally.h"

#include "base/map.h"
#include "base/warning.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ADVICE "a plain MPI receive takes LADING_CHECK's record for data, unless the send has .plain = true"

/// A line's count. It also travels as a note, and is added to the receiver's.
typedef struct {
    lad_label label;
    int64_t unopened;
} count;

typedef struct {
    count count;
    bool announced, opened; ///< to this rank, and by it
} line;

typedef struct note {
    struct note *next;
    MPI_Request request;
    count count;
} note;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    MPI_Comm world;
    int tag, rank, notes_taken;
    int *notes_to;       ///< each rank; NULL until the tally begins
    lad_map lines, told; ///< the second has each line with each rank that it was announced to
    note *notes;
} tally;

static uint64_t key_of(const lad_label *label) { return lad_line_key(label->file, label->line); }

static line *line_at(size_t slot) { return (line *)tally.lines.slots[slot].value; }

static lad_err line_of(const lad_label *label, line **out) {
    *out = (line *)lad_map_get(&tally.lines, key_of(label));
    if (*out) return LAD_OK;
    LAD_GOT(*out = lad_allocate(1, sizeof **out));
    (*out)->count.label = *label;
    const lad_err err = lad_map_put(&tally.lines, key_of(label), (uintptr_t)*out);
    if (err) free(*out);
    return err;
}

static lad_err send_note(count c, int to) {
    note *n = lad_allocate(1, sizeof *n);
    LAD_GOT(n);
    *n = (note){tally.notes, MPI_REQUEST_NULL, c};
    tally.notes = n;
    LAD_TRY_MPI(MPI_Isend(&n->count, sizeof c, MPI_BYTE, to, tally.tag, tally.world, &n->request));
    tally.notes_to[to]++;
    return LAD_OK;
}

static lad_err take_note(void) {
    count c;
    line *l;
    MPI_Status next; // MPICH can hang in a receive from any source
    LAD_TRY_MPI(MPI_Probe(MPI_ANY_SOURCE, tally.tag, tally.world, &next));
    LAD_TRY_MPI(MPI_Recv(&c, sizeof c, MPI_BYTE, next.MPI_SOURCE, tally.tag, tally.world, MPI_STATUS_IGNORE));
    tally.notes_taken++;
    LAD_TRY(line_of(&c.label, &l));
    l->count.unopened += c.unopened;
    l->announced = true;
    return LAD_OK;
}

static void warn_of(const line *l, const char *text) {
    const lad_label *label = &l->count.label;
    const lad_phrase site = lad_phrase_of("%s%c%d%c", label->file, '\0', label->line, '\0');
    lad_print_warning(label->line ? site.text : NULL, NULL, -1, text);
}

/// The job is about to end. A line that this rank has received through Lading is named only if there is no other.
static void name_suspects(void) {
    pthread_mutex_lock(&lock);
    for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.1;) {
        int there = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, tally.tag, tally.world, &there, MPI_STATUS_IGNORE);
        if (there && take_note()) break;
    }
    const lad_phrase text =
        lad_phrase_of("this send lacks .plain = true, if rank %d receives it with plain MPI", tally.rank);
    bool named = false;
    for (int opened = 0; opened < 2 && !named; opened++) {
        for (size_t i = 0; i < tally.lines.cap; i++) {
            if (!line_at(i) || !line_at(i)->announced || line_at(i)->opened != opened) continue;
            warn_of(line_at(i), text.text);
            named = true;
        }
    }
    pthread_mutex_unlock(&lock);
}

lad_err lad_tally_begin(MPI_Comm world, int tag) {
    int size;
    tally.world = world;
    tally.tag = tag;
    LAD_TRY_MPI(MPI_Comm_rank(world, &tally.rank));
    LAD_TRY_MPI(MPI_Comm_size(world, &size));
    LAD_GOT(tally.notes_to = lad_allocate((size_t)size, sizeof *tally.notes_to));
    lad_on_plain_truncation = name_suspects;
    return LAD_OK;
}

static lad_err rank_in_world(MPI_Comm comm, int peer, int *out) {
    int inter;
    MPI_Group peers, world;
    LAD_TRY_MPI(MPI_Comm_test_inter(comm, &inter));
    LAD_TRY_MPI((inter ? MPI_Comm_remote_group : MPI_Comm_group)(comm, &peers));
    MPI_Comm_group(tally.world, &world);
    const lad_err err = LAD_MPI(MPI_Group_translate_ranks(peers, 1, &peer, world, out));
    MPI_Group_free(&peers);
    MPI_Group_free(&world);
    return err;
}

static lad_err count_sent(const lad_label *label, MPI_Comm comm, int peer) {
    int to = peer;
    if (comm != MPI_COMM_WORLD) LAD_TRY(rank_in_world(comm, peer, &to));
    if (to == MPI_UNDEFINED) return LAD_OK;
    const uint64_t key = key_of(label) * LAD_DIGEST_X0 + (uint64_t)to;
    if (!lad_map_get(&tally.told, key)) {
        LAD_TRY(lad_map_put(&tally.told, key, 1));
        LAD_TRY(send_note((count){*label, 0}, to));
    }
    line *l;
    LAD_TRY(line_of(label, &l));
    l->count.unopened++;
    return LAD_OK;
}

lad_err lad_tally_sent(const lad_label *label, const char *site, MPI_Comm comm, int rank, int peer) {
    if (!tally.notes_to) {
        lad_warn(site, "a send", rank, ADVICE "; if all ranks call lad_init, only a send that needs it is named");
        return LAD_OK;
    }
    pthread_mutex_lock(&lock);
    const lad_err err = count_sent(label, comm, peer);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_tally_opened(const lad_label *label) {
    if (!tally.notes_to) return LAD_OK;
    line *l;
    pthread_mutex_lock(&lock);
    const lad_err err = line_of(label, &l);
    if (!err) l->count.unopened--, l->opened = true;
    pthread_mutex_unlock(&lock);
    return err;
}

/// Stands for the lines of all records that were cut off.
static const lad_label unknown_line = {.line = -1};

lad_err lad_tally_lost(void) { return lad_tally_opened(&unknown_line); }

/// Takes all the notes, after which rank 0 has the whole job's counts.
static lad_err add_up(void) {
    lad_err err = LAD_OK;
    for (size_t i = 0; tally.rank && !err && i < tally.lines.cap; i++)
        if (line_at(i) && line_at(i)->count.unopened) err = send_note(line_at(i)->count, 0);
    int coming = 0;
    LAD_TRY_MPI(MPI_Reduce_scatter_block(tally.notes_to, &coming, 1, MPI_INT, MPI_SUM, tally.world));
    while (tally.notes_taken < coming) LAD_TRY(take_note());
    for (note *n; (n = tally.notes); free(n)) {
        LAD_TRY_MPI(MPI_Wait(&n->request, MPI_STATUS_IGNORE));
        tally.notes = n->next;
    }
    return err;
}

lad_err lad_tally_end(bool compare) {
    if (!tally.notes_to) return LAD_OK;
    lad_on_plain_truncation = NULL;
    const lad_err err = add_up();
    compare &= !lad_map_get(&tally.lines, key_of(&unknown_line));
    for (size_t i = 0; i < tally.lines.cap; i++) {
        line *l = line_at(i);
        if (l && l->count.unopened > 0 && compare && !err && !tally.rank) {
            char text[256];
            (void)snprintf(text, sizeof text, "%lld of this line's messages did not go to Lading: " ADVICE,
                           (long long)l->count.unopened);
            warn_of(l, text);
        }
        free(l);
    }
    lad_map_free(&tally.lines);
    lad_map_free(&tally.told);
    free(tally.notes_to);
    tally.notes_to = NULL;
    return err;
}
