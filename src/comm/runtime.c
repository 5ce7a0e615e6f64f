/* Starting and ending, and questions about the job. */
#include "base/settings.h"
#include "comm/checked.h"

static bool started_mpi;
static bool initialized; ///< lad_init was called, and so on all ranks
static bool leftovers_checked;

static lad_err check_leftovers_once(void) {
    if (leftovers_checked || !lad_checking()) return LAD_OK;
    leftovers_checked = true;
    return lad_checked_finalize(initialized);
}

static void check_in_mpi_finalize(void) { check_leftovers_once(); }

static void set_finalize_hook(void) { lad_library.before_end = check_in_mpi_finalize; }

void lad_watch_finalize(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_finalize_hook);
}

/// These settings change what ranks send each other.
static lad_err compare_settings(void) {
    enum { N = 3 };
    static const char *const names[N] = {"LADING_CHECK", "LADING_COUNT_LIMIT", "LADING_SHARED_RANKS"};
    const int mine[N] = {lad_settings.check, (int)lad_settings.count_limit, (int)lad_settings.shared_ranks};
    struct {
        int value, rank;
    } most[2 * N];
    int rank;
    LAD_TRY_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    for (int i = 0; i < 2 * N; i++) {
        most[i].value = i < N ? mine[i] : -mine[i - N];
        most[i].rank = rank;
    }
    LAD_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, most, 2 * N, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD));
    for (int i = 0; i < N; i++) {
        if (most[i].value == -most[N + i].value) continue;
        lad_set_error(LAD_ERR_SETTING, "%s is %d on rank %d but %d on rank %d: start all ranks with the same", names[i],
                      most[i].value, most[i].rank, -most[N + i].value, most[N + i].rank);
        if (rank) lad_mark_secondary();
        return LAD_ERR_SETTING;
    }
    return LAD_OK;
}

static lad_err init(int *argc, char ***argv, int threads) {
    int started = 0, ended = 0, provided = MPI_THREAD_SINGLE;
    LAD_REQUIRE(threads == MPI_THREAD_SINGLE || threads == MPI_THREAD_FUNNELED || threads == MPI_THREAD_SERIALIZED ||
                    threads == MPI_THREAD_MULTIPLE,
                LAD_ERR_ARG, ".threads is %d, which is no MPI_THREAD_ level", threads);
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started && !ended) {
        LAD_TRY_MPI(MPI_Init_thread(argc, argv, threads, &provided));
        started_mpi = true;
    }
    LAD_TRY(lad_library_ready());
    LAD_TRY(compare_settings());
    initialized = true;
    lad_watch_finalize();
    LAD_TRY_MPI(MPI_Query_thread(&provided));
    LAD_REQUIRE(provided >= threads, LAD_ERR_UNSUPPORTED, "thread level %d was asked for, but MPI gives only %d",
                threads, provided);
    return LAD_OK;
}

static lad_err raise_on_world(lad_err err, const char *site, const char *call) {
    return err ? lad_raise(err, MPI_COMM_WORLD, site, call) : LAD_OK;
}

lad_err lad_init(int *argc, char ***argv, const lad_init_opts *opts) {
    LAD_OPTIONS(lad_init_opts, o, opts);
    return raise_on_world(init(argc, argv, o.threads ? o.threads : MPI_THREAD_SINGLE), o.site, __func__);
}

lad_err lad_finalize(void) {
    lad_err err = lad_library_ready();
    if (err || !started_mpi) return raise_on_world(err, NULL, __func__);
    err = check_leftovers_once();
    return MPI_Finalize() == MPI_SUCCESS ? err
                                         : raise_on_world(LAD_FAIL(LAD_ERR_MPI, "MPI_Finalize failed"), NULL, __func__);
}

static int ask(MPI_Comm comm, int (*question)(MPI_Comm, int *), const char *site, const char *call) {
    int answer;
    lad_err err = lad_library_ready();
    if (!err) err = lad_check_comm(comm);
    if (!err) err = LAD_MPI(question(comm, &answer));
    if (!err) return answer;
    lad_raise(err, comm, site, call);
    return -1;
}

int lad_rank_at(MPI_Comm comm, const char *site) { return ask(comm, MPI_Comm_rank, site, "lad_rank"); }

int lad_size_at(MPI_Comm comm, const char *site) { return ask(comm, MPI_Comm_size, site, "lad_size"); }

int lad_rank(MPI_Comm comm) { return lad_rank_at(comm, NULL); }

int lad_size(MPI_Comm comm) { return lad_size_at(comm, NULL); }

const char *lad_processor_name(void) {
    return raise_on_world(lad_library_ready(), NULL, __func__) ? "" : lad_library.processor_name;
}

double lad_wtime(void) { return raise_on_world(lad_library_ready(), NULL, __func__) ? 0 : MPI_Wtime(); }
