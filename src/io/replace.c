#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath
#include "io/replace.h"

#include "context/private.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char *base_name(char *path) { return strrchr(path, '/') ? strrchr(path, '/') + 1 : path; }

/// Puts `text` at a place in a path.
static lad_err put(char *path, char *at, const char *text) {
    LAD_REQUIRE(strlen(text) < PATH_MAX - (size_t)(at - path), LAD_ERR_FILE, "the path is too long");
    memcpy(at, text, strlen(text) + 1);
    return LAD_OK;
}

/// The last link may lead to a file that does not exist yet.
static lad_err follow_links(char *path) {
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0) return LAD_OK;
        link[length] = '\0';
        LAD_TRY(put(path, *link == '/' ? path : base_name(path), link));
    }
    errno = ELOOP;
    return lad_system_failure("write it");
}

/// Absolute, since the program may change its directory before the end.
static lad_err find_target(const char *path, lad_replacement *r) {
    char given[PATH_MAX], folder[PATH_MAX];
    LAD_TRY(put(given, given, path));
    LAD_TRY(follow_links(given));
    LAD_TRY(put(folder, folder, given));
    LAD_TRY(put(folder, base_name(folder), "."));
    if (!realpath(folder, r->target)) return lad_system_failure("write in its directory");
    if (r->target[1]) LAD_TRY(put(r->target, r->target + strlen(r->target), "/"));
    return put(r->target, base_name(r->target), base_name(given));
}

/// It is hidden, and says whose it is.
static lad_err create_temporary(lad_replacement *r, mode_t mode) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    LAD_TRY(put(r->temporary, r->temporary, r->target));
    for (unsigned long number = (unsigned long)now.tv_nsec ^ (unsigned long)getpid() << 30;; number++) {
        LAD_TRY(put(r->temporary, base_name(r->temporary),
                    lad_phrase_of(".%.60s.lading-%lx", base_name(r->target), number).text));
        const int fd = open(r->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0) return close(fd), LAD_OK;
        if (errno != EEXIST) return lad_system_failure("write in its directory");
    }
}

static lad_err prepare(const char *path, lad_replacement *r) {
    struct stat old;
    LAD_TRY(find_target(path, r));
    if (stat(r->target, &old)) return errno == ENOENT ? create_temporary(r, 0666) : lad_system_failure("write it");
    LAD_REQUIRE(S_ISREG(old.st_mode), LAD_ERR_FILE, "it is %s",
                S_ISDIR(old.st_mode) ? "a directory" : "no regular file");
    return access(r->target, W_OK) ? lad_system_failure("write it") : create_temporary(r, 0600);
}

lad_err lad_begin_replacing(lad_operation *op, const char *path, lad_replacement *r) {
    const bool leads = op->context->rank == 0;
    const lad_err err = leads ? prepare(path, r) : LAD_OK;
    r->file.fd = -1;
    LAD_TRY(lad_share_error(op->context->private_comm, err));
    lad_err later = LAD_MPI(MPI_Bcast(r->temporary, sizeof r->temporary, MPI_BYTE, 0, op->context->private_comm));
    later = lad_share_error(op->context->private_comm, later ? later : lad_open_path(r->temporary, true, &r->file));
    return later ? lad_end_replacing(op, r, later) : LAD_OK;
}

/// Only root may give a file away, but its group can be any of the user's.
static lad_err keep_permissions(const lad_replacement *r) {
    struct stat old;
    if (stat(r->target, &old)) return LAD_OK;
    const bool has_group = !fchown(r->file.fd, old.st_uid, old.st_gid) || !fchown(r->file.fd, (uid_t)-1, old.st_gid);
    const mode_t mode = old.st_mode & (has_group ? 07777U : 0707U | (old.st_mode & 07) << 3);
    return fchmod(r->file.fd, mode) && errno != EPERM && errno != ENOTSUP ? lad_system_failure("keep its permissions")
                                                                          : LAD_OK;
}

static lad_err put_in_place(lad_replacement *r) {
    LAD_TRY(keep_permissions(r));
    if (rename(r->temporary, r->target)) return lad_system_failure("replace it");
    // Either file is whole, so a directory that cannot be synced is no failure.
    *base_name(r->target) = '\0';
    const int folder = open(r->target, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) (void)fsync(folder), close(folder);
    return LAD_OK;
}

lad_err lad_end_replacing(const lad_operation *op, lad_replacement *r, lad_err failed) {
    const bool leads = op->context->rank == 0;
    if (!failed && fsync(r->file.fd)) failed = lad_system_failure("write it");
    if (!leads) lad_close_path(&r->file);
    lad_err err = lad_share_error(op->context->private_comm, failed);
    if (leads && !err) err = put_in_place(r);
    lad_close_path(&r->file);
    if (leads && err) unlink(r->temporary);
    return lad_share_error(op->context->private_comm, err);
}
