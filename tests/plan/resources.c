/* What plans take: shared memory, MPI's handles and address space; and what happens when there is none. */
#include "support/handles.h"
#include "support/job.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/// A shift around the ring, of every other cell.
typedef struct {
    lad_plan plan;
    size_t n;
    int *in, *out;
    int round;
} ring;

static ring ring_record(size_t bytes) {
    ring r = {.n = bytes / sizeof(int), .in = calloc(2, bytes), .out = calloc(2, bytes)};
    if (!r.in || !r.out) abort();
    CHECK_OK(lad_sendrecv(comm, lad_slice(lad_array(r.in, r.n, 2), LAD_ALL, 0), (rank + 1) % size,
                          lad_slice(lad_array(r.out, r.n, 2), LAD_ALL, 1), (rank + size - 1) % size, .plan = &r.plan));
    return r;
}

static ring ring_commit(size_t bytes) {
    ring r = ring_record(bytes);
    CHECK_OK(lad_commit(comm, &r.plan));
    return r;
}

/// Runs a round, checks what arrives, and returns how many of its two messages went by MPI.
static long ring_run(ring *r) {
    const long requests = handles_made[REQUESTS];
    r->round++;
    for (size_t i = 0; i < r->n; i++) r->in[2 * i] = (int)i + 10 * r->round + rank;
    CHECK_OK(lad_execute(&r->plan));
    size_t wrong = 0;
    for (size_t i = 0; i < r->n; i++) wrong += r->out[2 * i + 1] != (int)i + 10 * r->round + (rank + size - 1) % size;
    CHECK(wrong == 0);
    return handles_made[REQUESTS] - requests;
}

static void ring_free(ring *r) {
    CHECK_OK(lad_plan_free(&r->plan));
    free(r->in);
    free(r->out);
}

/// How many of this rank's two neighbours in the ring are on another machine, or are kept apart by the setting.
static long remote_neighbors(void) {
    const char *setting = getenv("LADING_SHARED_RANKS"); // NOLINT(concurrency-mt-unsafe): there is one thread
    const int most = setting && *setting ? (int)strtol(setting, NULL, 10) : size;
    if (!most) return 2;
    MPI_Comm machine, part;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, lad_rank(machine) / most, rank, &part);
    lad_vec(int) near = {0};
    CHECK_OK(lad_allgather(part, &rank, &near));
    long remote = 2;
    for (size_t i = 0; i < near.len; i++)
        remote -= (near.data[i] == (rank + 1) % size) + (near.data[i] == (rank + size - 1) % size);
    lad_vec_free(&near);
    MPI_Comm_free(&part);
    MPI_Comm_free(&machine);
    return remote;
}

/// The bytes in this process's open files of /dev/shm that have never had a name, which Linux shows as "#inode".
static size_t nameless_bytes(void) {
    static const char prefix[] = "/dev/shm/#";
    DIR *fds = opendir("/proc/self/fd");
    if (!fds) abort();
    size_t bytes = 0;
    for (const struct dirent *fd; (fd = readdir(fds));) { // NOLINT(concurrency-mt-unsafe): there is one thread
        char target[sizeof prefix] = "";
        struct stat file;
        if (readlinkat(dirfd(fds), fd->d_name, target, sizeof target - 1) > 0 && strcmp(target, prefix) == 0 &&
            fstatat(dirfd(fds), fd->d_name, &file, 0) == 0 && file.st_nlink == 0)
            bytes += 512 * (size_t)file.st_blocks;
    }
    closedir(fds);
    return bytes;
}

TEST(only_other_machines_are_reached_by_mpi) {
    const long remote = remote_neighbors();
    for (size_t bytes = 8; bytes < 1000000; bytes *= 40) {
        ring r = ring_commit(bytes);
        for (int round = 0; round < 3; round++) CHECK(ring_run(&r) == remote);
        ring_free(&r);
    }
}

/// So a full /dev/shm cannot show later, as SIGBUS; and a job that is killed leaves nothing there.
TEST(a_commit_reserves_pages_in_a_file_without_a_name) {
    enum { BYTES = 1500000 };
    const bool shares = remote_neighbors() == 0;
    const size_t before = nameless_bytes();
    ring r = ring_commit(BYTES);
    const size_t reserved = nameless_bytes();
    struct statvfs space;
    const bool cramped = statvfs("/dev/shm", &space) || space.f_blocks * space.f_frsize < 256 << 20;
    // Where room is short, a commit gives idle memory back, or does without.
    if (!ring_run(&r) || (shares && !cramped)) CHECK(reserved >= (cramped ? 0 : before) + 2 * (size_t)BYTES);
    for (int round = 0; round < 3; round++) ring_run(&r);
    CHECK(nameless_bytes() == reserved);
    ring_free(&r);
}

TEST(a_communicator_costs_one_private_copy) {
    MPI_Comm cart;
    MPI_Cart_create(comm, 1, &size, (const int[]){1}, 0, &cart);
    const long communicators = handles_alive[COMMUNICATORS], windows = handles_made[WINDOWS];
    int line[3] = {0};
    lad_plan plans[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        CHECK_OK(lad_halo(cart, line, .plan = &plans[i]));
        CHECK_OK(lad_commit(cart, &plans[i]));
    }
    CHECK_OK(lad_halo(cart, line));
    CHECK(handles_alive[COMMUNICATORS] == communicators + 1 && handles_made[WINDOWS] == windows);
    for (int i = 0; i < 2; i++) CHECK_OK(lad_plan_free(&plans[i]));
    MPI_Comm_free(&cart);
    CHECK(handles_alive[COMMUNICATORS] == communicators - 1);
}

TEST_ALONE(ten_thousand_plans) {
    enum { PLANS = 10000 };
    static ring rings[PLANS];
    job_begin(MPI_THREAD_SINGLE);
    const long remote = remote_neighbors();
    for (int i = 0; i < PLANS; i++) rings[i] = ring_commit(8);
    for (int i = PLANS; i-- > 0;) CHECK(ring_run(&rings[i]) == remote);
    for (int i = 0; i < PLANS; i++) ring_free(&rings[i]);
    job_end();
}

/// Under LADING_SHARED_LIMIT=1000000. A channel holds its message twice, so there is room for two of these.
TEST_ALONE(past_the_limit) {
    enum { PLANS = 5, BYTES = 200000 };
    ring rings[PLANS];
    job_begin(MPI_THREAD_SINGLE);
    const long remote = remote_neighbors();
    for (int again = 0; again < 3; again++) {
        for (int i = 0; i < PLANS; i++) rings[i] = ring_commit(BYTES);
        for (int i = 0; i < PLANS; i++) CHECK(ring_run(&rings[i]) == (i < 2 ? remote : 2));
        CHECK(nameless_bytes() <= 1000000);
        for (int i = 0; i < PLANS; i++) ring_free(&rings[i]);
    }
    job_end();
}

/// Each size is within the default limit. Where /dev/shm has 64 MiB, the first fits and the last does not.
TEST_ALONE(more_than_a_container_holds) {
    job_begin(MPI_THREAD_SINGLE);
    for (size_t mib = 3; mib <= 48; mib *= 4) {
        ring r = ring_commit(mib << 20);
        for (int round = 0; round < 3; round++) ring_run(&r);
        ring_free(&r);
    }
    job_end();
}

/// Commits while one rank has this limit.
static lad_err commit_under_limit(ring *r, int victim, int resource, rlim_t limit) {
    struct rlimit usual;
    getrlimit(resource, &usual);
    if (rank == victim) CHECK(setrlimit(resource, &(struct rlimit){limit, usual.rlim_max}) == 0);
    const lad_err err = lad_commit(comm, &r->plan);
    setrlimit(resource, &usual);
    return err;
}

/// MPI makes its connections, and Lading its file, before any limit is set.
static void begin_and_connect(void) {
    job_begin(MPI_THREAD_SINGLE);
    for (int i = 0; i < 6; i++) { // MPICH 4.3 makes a file of its own after a few collectives
        ring r = ring_commit(8);
        ring_run(&r);
        ring_free(&r);
    }
}

static rlim_t lowest_free_descriptor(void) {
    const int fd = open("/", O_RDONLY);
    close(fd);
    return (rlim_t)fd;
}

/// On two ranks, of which one cannot grow its file, and then cannot open the other's.
TEST_ALONE(one_way_by_mpi) {
    begin_and_connect();
    const long expected = remote_neighbors() ? 2 : 1;
    ring first = ring_record(100000), second = ring_record(300000);
    CHECK_OK(commit_under_limit(&first, 0, RLIMIT_FSIZE, 0));
    CHECK_OK(commit_under_limit(&second, 0, RLIMIT_NOFILE, lowest_free_descriptor()));
    for (int round = 0; round < 3; round++) CHECK(ring_run(&first) == expected && ring_run(&second) == expected);
    ring_free(&first);
    ring_free(&second);
    job_end();
}

static rlim_t address_space(void) {
    char pages[32] = "";
    FILE *statm = fopen("/proc/self/statm", "r");
    if (!statm || !fgets(pages, sizeof pages, statm) || fclose(statm)) abort();
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/// As under `ulimit -v`, on the rank that victim=N names. The plan needs 32 MiB of staging each way.
TEST_ALONE(short_of_address_space) {
    begin_and_connect();
    ring r = ring_record(32 << 20);
    CHECK_FAILS(commit_under_limit(&r, (int)test_number("victim", 0), RLIMIT_AS, address_space() + (16 << 20)),
                LAD_ERR_NO_MEMORY, "cannot allocate");
    CHECK_OK(lad_commit(comm, &r.plan));
    ring_run(&r);
    ring_free(&r);
    job_end();
}
