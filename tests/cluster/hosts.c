/* Checks that the job runs on the hosts that HOSTS and SHM_SIZE ask for. It tests the launcher, so it is plain MPI. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

enum { SKIPPED = 77, MESSAGE_BYTES = 1 << 20 };

static int rank, size;
static int on_host1; ///< the ranks below this one run on the first host

static void require(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "hosts.c:%d: on rank %d of %d, %s is false\n", line, rank, size, condition);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

/// A variable such as 2 or 64m, or 0 if it is not set.
static long long setting(const char *name) {
    const char *text = getenv(name);
    if (!text) return 0;
    char *unit;
    const long long number = strtoll(text, &unit, 10);
    return number << (*unit == 'k' ? 10 : *unit == 'm' ? 20 : *unit == 'g' ? 30 : 0);
}

static bool same_host(int a, int b) { return (a < on_host1) == (b < on_host1); }

static void check_what_mpi_sees(void) {
    MPI_Comm machine;
    int place, ranks;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_size(machine, &ranks);
    MPI_Comm_free(&machine);
    REQUIRE(ranks == (rank < on_host1 ? on_host1 : size - on_host1));
    REQUIRE(place == (rank < on_host1 ? rank : rank - on_host1));
}

static void check_shm_size(void) {
    struct statvfs shm;
    REQUIRE(statvfs("/dev/shm", &shm) == 0);
    if (setting("SHM_SIZE")) REQUIRE((long long)(shm.f_blocks * shm.f_frsize) == setting("SHM_SIZE"));
}

/// The ranks of the owner's host, and no others, have its host name, its /dev/shm, and its open files in /proc.
static void check_what_is_shared(int owner) {
    struct {
        char host[256], path[64];
        struct stat file;
    } owned = {0};
    char host[sizeof owned.host] = "", name[] = "/dev/shm/lading-hosts-XXXXXX";
    REQUIRE(gethostname(host, sizeof host - 1) == 0);
    int file = -1;
    if (rank == owner) {
        file = mkstemp(name);
        REQUIRE(file >= 0 && unlink(name) == 0 && fstat(file, &owned.file) == 0);
        memcpy(owned.host, host, sizeof host);
        snprintf(owned.path, sizeof owned.path, "/proc/%ld/fd/%d", (long)getpid(), file);
    }
    MPI_Bcast(&owned, sizeof owned, MPI_BYTE, owner, MPI_COMM_WORLD);

    struct stat shm, seen;
    REQUIRE(stat("/dev/shm", &shm) == 0);
    const bool sees_file =
        stat(owned.path, &seen) == 0 && seen.st_dev == owned.file.st_dev && seen.st_ino == owned.file.st_ino;
    REQUIRE(sees_file == same_host(rank, owner));
    REQUIRE((shm.st_dev == owned.file.st_dev) == same_host(rank, owner));
    REQUIRE((strcmp(host, owned.host) == 0) == same_host(rank, owner));
    MPI_Barrier(MPI_COMM_WORLD);
    if (file >= 0) close(file);
}

static long long bytes_sent(const char *interface) {
    char path[64], count[32];
    snprintf(path, sizeof path, "/sys/class/net/%s/statistics/tx_bytes", interface);
    FILE *file = fopen(path, "r");
    REQUIRE(file && fgets(count, sizeof count, file));
    fclose(file);
    return strtoll(count, NULL, 10);
}

/// A message from rank 0 crosses the link if it is for the other host, and otherwise no interface.
static void check_route(int target) {
    static char message[MESSAGE_BYTES];
    const long long link = bytes_sent("eth0"), loopback = bytes_sent("lo");
    if (rank == 0) MPI_Send(message, MESSAGE_BYTES, MPI_BYTE, target, 0, MPI_COMM_WORLD);
    if (rank == target) MPI_Recv(message, MESSAGE_BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0) return;
    REQUIRE((bytes_sent("eth0") - link >= MESSAGE_BYTES) == !same_host(0, target));
    REQUIRE(bytes_sent("lo") - loopback < MESSAGE_BYTES);
}

/// Where it cannot make hosts, the launcher splits the ranks into groups.
static void check_groups(void) {
    REQUIRE(setting("LADING_SHARED_RANKS") == on_host1);
#ifdef MPICH
    check_what_mpi_sees();
#endif
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const bool two_hosts = setting("HOSTS") == 2, fell_back = setting("CLUSTER_FALLBACK");
    on_host1 = two_hosts ? (size + 1) / 2 : size;

    if (fell_back) {
        if (two_hosts) check_groups();
    } else {
        check_what_mpi_sees();
        check_shm_size();
        for (int owner = 0; owner < size; owner++) check_what_is_shared(owner);
        for (int target = 1; two_hosts && target < size; target++) check_route(target);
    }
    MPI_Barrier(MPI_COMM_WORLD); // no rank reports a skip if another fails
    MPI_Finalize();
    return fell_back ? SKIPPED : 0;
}
