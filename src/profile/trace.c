/* Rank 0 visits the ranks in turn: it finds the offset of a rank's clock, and then writes what that one prints. */
#include "profile/trace.h"

#include "base/arith.h"
#include "base/warning.h"
#include "profile/json.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_EVENTS = 400000, CHUNK = 32 << 10, PINGS = 8 };

typedef struct {
    _Atomic(const lad_row *) row; ///< set last
    uint64_t start, duration, bytes;
    int thread;
} event;

static event *events;
static atomic_size_t claimed;

static void allocate_events(void) { events = calloc(MOST_EVENTS, sizeof *events); }

static size_t room_for_events(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, allocate_events);
    return events ? MOST_EVENTS : 0;
}

void lad_add_event(const lad_row *row, const lad_usage *usage, uint64_t end) {
    static atomic_int threads;
    static _Thread_local int thread;
    if (!thread) thread = ++threads;
    const size_t i = claimed++;
    if (i >= room_for_events()) return;
    events[i].start = usage->start;
    events[i].duration = end - usage->start;
    events[i].bytes = usage->bytes;
    events[i].thread = thread;
    atomic_store_explicit(&events[i].row, row, memory_order_release);
}

static void print_event(lad_text *out, const event *e, int rank, int64_t offset) {
    const lad_row *row = e->row;
    if (!row) return;
    const int64_t aligned = (int64_t)e->start - offset, start = aligned > 0 ? aligned : 0;
    lad_print(out, ",\n{\"name\":\"");
    lad_print_escaped(out, row->name.place);
    lad_print(out,
              "%s%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%" PRId64 ".%03d,\"dur\":%" PRIu64
              ".%03d,\"args\":{\"bytes\":%" PRIu64 "}}",
              *row->name.place && *row->name.call ? " " : "", row->name.call, rank, e->thread, start / 1000,
              (int)(start % 1000), e->duration / 1000, (int)(e->duration % 1000), e->bytes);
}

/// To the file, or without one to rank 0.
static lad_err emit(const lad_team *team, FILE *file, const char *text, size_t size) {
    if (!file) return LAD_MPI(MPI_Send(text, (int)size, MPI_CHAR, 0, 0, team->comm));
    (void)fwrite(text, 1, size, file);
    return LAD_OK;
}

/// Its last chunk is empty.
static lad_err emit_events(const lad_team *team, FILE *file, size_t n, int64_t offset) {
    char chunk[CHUNK];
    lad_text out = lad_text_in(chunk, sizeof chunk);
    lad_print(&out, "%s\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"rank %d on ",
              team->rank ? "," : "", team->own_number, team->own_number);
    lad_print_escaped(&out, lad_library.processor_name);
    lad_print(&out, "\"}}");
    for (size_t i = 0; i < n; i++) {
        if (out.len > CHUNK - LAD_MOST_JSON) {
            LAD_TRY(emit(team, file, chunk, out.len));
            out = lad_text_in(chunk, sizeof chunk);
        }
        print_event(&out, &events[i], team->own_number, offset);
    }
    if (out.len) LAD_TRY(emit(team, file, chunk, out.len));
    return emit(team, file, chunk, 0);
}

/// Goes by the quickest of a few round trips. A clock that may be this one's, as on one machine, is taken to be.
static lad_err measure_offset(const lad_team *team, int rank) {
    int64_t offset = 0;
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < PINGS; i++) {
        uint64_t theirs;
        const uint64_t before = lad_clock();
        LAD_TRY_MPI(
            MPI_Sendrecv(NULL, 0, MPI_CHAR, rank, 0, &theirs, 1, MPI_UINT64_T, rank, 0, team->comm, MPI_STATUS_IGNORE));
        const uint64_t trip = lad_clock() - before;
        if (trip >= quickest) continue;
        quickest = trip;
        offset = theirs >= before && theirs <= before + trip ? 0 : (int64_t)theirs - (int64_t)(before + trip / 2);
    }
    return LAD_MPI(MPI_Send(&offset, 1, MPI_INT64_T, rank, 0, team->comm));
}

static lad_err learn_offset(const lad_team *team, int64_t *offset) {
    for (int i = 0; i < PINGS; i++) {
        LAD_TRY_MPI(MPI_Recv(NULL, 0, MPI_CHAR, 0, 0, team->comm, MPI_STATUS_IGNORE));
        const uint64_t now = lad_clock();
        LAD_TRY_MPI(MPI_Send(&now, 1, MPI_UINT64_T, 0, 0, team->comm));
    }
    return LAD_MPI(MPI_Recv(offset, 1, MPI_INT64_T, 0, 0, team->comm, MPI_STATUS_IGNORE));
}

static lad_err write_all(const lad_team *team, FILE *file, size_t n, uint64_t dropped) {
    (void)fprintf(file, "{\"otherData\":{\"dropped\":%" PRIu64 "},\"traceEvents\":[", dropped);
    LAD_TRY(emit_events(team, file, n, 0));
    for (int rank = 1; rank < team->size; rank++) {
        LAD_TRY(measure_offset(team, rank));
        for (int size = 1; size;) {
            char chunk[CHUNK];
            MPI_Status status;
            LAD_TRY_MPI(MPI_Recv(chunk, CHUNK, MPI_CHAR, rank, 0, team->comm, &status));
            LAD_TRY_MPI(MPI_Get_count(&status, MPI_CHAR, &size));
            LAD_TRY(emit(team, file, chunk, (size_t)size));
        }
    }
    (void)fputs("\n]}\n", file);
    return LAD_OK;
}

lad_err lad_write_trace(const lad_team *team) {
    const size_t all = claimed, n = lad_min_size(all, room_for_events());
    lad_json_file f = {NULL, ""};
    const lad_err no_file = team->rank ? LAD_OK : lad_json_file_open(team, lad_settings.trace_path, &f);
    uint64_t sums[2] = {all - n, no_file != LAD_OK};
    lad_err err =
        team->size == 1 ? LAD_OK : LAD_MPI(MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_UINT64_T, MPI_SUM, team->comm));
    if (sums[1]) return no_file;
    if (!f.file) {
        int64_t offset = 0;
        LAD_TRY(err ? err : learn_offset(team, &offset));
        return emit_events(team, NULL, n, offset);
    }
    if (!err) err = write_all(team, f.file, n, sums[0]);
    if (sums[0])
        lad_print_warning(
            NULL, "LADING_TRACE", -1,
            lad_phrase_of("%" PRIu64 " events were dropped: a rank keeps its first %d", sums[0], MOST_EVENTS).text);
    const lad_err closing = lad_json_file_close(&f);
    return err ? err : closing;
}
