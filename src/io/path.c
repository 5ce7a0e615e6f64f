#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sync_file_range
#include "io/path.h"

#include "context/private.h"
#include "exec/run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

lad_err lad_system_failure(const char *action) {
    return LAD_FAIL(LAD_ERR_FILE, "cannot %s: %s", action,
                    strerror(errno)); // NOLINT(concurrency-mt-unsafe): constant text
}

static lad_err measure(lad_open_file *file) {
    struct stat status;
    if (fstat(file->fd, &status)) return lad_system_failure("open it");
    LAD_REQUIRE(S_ISREG(status.st_mode), LAD_ERR_FILE, "it is %s",
                S_ISDIR(status.st_mode) ? "a directory" : "no regular file");
    file->size = (size_t)status.st_size;
    file->block_size = (size_t)status.st_blksize;
    return LAD_OK;
}

/// ROMIO takes what comes before a colon for a driver's name, and Open MPI 4 fails on a path that is long or has one
/// letter.
static bool upsets_mpi(const char *path) { return strchr(path, ':') || strlen(path) == 1 || strlen(path) > 180; }

#define ALIASES "/proc/self/fd/"

bool lad_is_alias_path(const char *name) { return strncmp(name, ALIASES, strlen(ALIASES)) == 0; }

lad_err lad_open_path(const char *path, bool for_writing, lad_open_file *file) {
    file->fd = open(path, (for_writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC | O_NONBLOCK); // a pipe would block
    if (file->fd < 0)
        return lad_system_failure(for_writing ? "open the new file, which all ranks must see" : "open it");
    file->alias = lad_phrase_of(ALIASES "%d", file->fd);
    file->name = upsets_mpi(path) ? file->alias.text : path;
    const lad_err err = measure(file);
    if (err) lad_close_path(file);
    return err;
}

void lad_close_path(lad_open_file *file) {
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
}

lad_err lad_check_not_replaced(const char *path, const lad_open_file *file) {
    struct stat opened, named;
    if (fstat(file->fd, &opened) || stat(path, &named)) return lad_system_failure("open it");
    LAD_REQUIRE(opened.st_dev == named.st_dev && opened.st_ino == named.st_ino, LAD_ERR_FILE,
                "it was replaced while the ranks were opening it: try again");
    return LAD_OK;
}

void lad_begin_write_back(const lad_open_file *file) { (void)sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE); }

lad_err lad_reserve_room(const lad_open_file *file, size_t offset, size_t size) {
    const bool full =
        fallocate(file->fd, FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size) && (errno == ENOSPC || errno == EDQUOT);
    return full ? lad_system_failure("write it") : LAD_OK;
}

lad_err lad_begin_file_call(lad_operation *op, const lad_call *call, const char *path, lad_err failed) {
    LAD_TRY(lad_begin_together(op));
    lad_err err = call->refusal ? call->refusal : failed;
    if (!err && !(path && *path)) err = LAD_FAIL(LAD_ERR_ARG, "the name is %s", path ? "empty" : "NULL");
    lad_claim claim = {0};
    if (!err) claim = (lad_claim){lad_line_key(path, 0), LAD_ERR_MISMATCH, lad_phrase_of("names '%s'", path)};
    LAD_TRY(lad_compare_ranks(op->context->private_comm, err, &claim, 1));
    return err;
}

lad_err lad_blame_path(lad_err err, const char *path) {
    enum { LONGEST = 400 }; // which leaves room for the cause
    if (!err) return LAD_OK;
    char quoted[LONGEST];
    lad_text text = lad_text_in(quoted, sizeof quoted);
    lad_print(&text, "'%s'", path);
    return lad_blame(err, quoted);
}

lad_err lad_share_bytes(lad_operation *op, lad_err failed, const char **bytes, size_t *size) {
    const MPI_Comm comm = op->context->private_comm;
    uint64_t n = failed || op->context->rank ? 0 : *size;
    LAD_TRY_MPI(MPI_Bcast(&n, 1, MPI_UINT64_T, 0, comm));
    if (!failed && n > INT32_MAX)
        failed = LAD_FAIL(LAD_ERR_LIMIT, "its text has %zu bytes; the limit is 2 GiB", (size_t)n);
    char *copy = failed ? NULL : lad_arena_alloc(&op->arena, n + 1, 1);
    LAD_TRY(lad_share_error(comm, failed ? failed : copy ? LAD_OK : LAD_ERR_NO_MEMORY));
    LAD_GOT(copy);
    if (op->context->rank == 0 && n) memcpy(copy, *bytes, n);
    copy[ *size = n] = '\0';
    *bytes = copy;
    return LAD_MPI(MPI_Bcast(copy, (int)n, MPI_BYTE, 0, comm));
}
