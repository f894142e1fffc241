#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/path.h"
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, RtError *error) {
    return FAIL(error, "cannot write '%s': %s", path, strerror(errno));
}

/* A rename would replace anything, so refuse here what writing in place would not replace. */
static bool check_target(const char *path, RtError *error) {
    struct stat old;
    if (stat(path, &old)) return errno == ENOENT || cannot_write(path, error);
    if (S_ISDIR(old.st_mode)) return FAIL(error, "cannot write '%s': it is a folder", path);
    if (!S_ISREG(old.st_mode)) return FAIL(error, "cannot write '%s': not a regular file", path);
    return access(path, W_OK) == 0 || cannot_write(path, error);
}

/* The name is random because machines that share the folder may have equal process ids. */
static char *hidden_name(const char *target, RtError *error) {
    uint32_t tag = 0;
    if (getentropy(&tag, sizeof tag)) tag = (uint32_t)getpid();
    const char *name = path_name(target);
    return format_text(error, "%.*s.%.200s.%08x.tmp", (int)(name - target), target, name, tag);
}

bool atomic_file_is_hidden_name(const char *name) {
    return fnmatch(".*.????????.tmp", name, 0) == 0;
}

/* On a byte past any content, because on some shares a lock also keeps other writers out. */
static struct flock lock_of_writer(void) {
    return (struct flock){.l_type = F_WRLCK, .l_start = (off_t)1 << 60, .l_len = 1};
}

bool atomic_file_is_abandoned(const char *hidden) {
    struct flock lock = lock_of_writer();
    int file = open(hidden, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_held = file >= 0 && !fcntl(file, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
    if (file >= 0) close(file);
    return !is_held;
}

static bool open_hidden(AtomicFile *out, RtError *error) {
    out->stream = fopen(out->hidden, "w+bxe");
    if (!out->stream) return cannot_write(out->path, error);
    struct flock lock = lock_of_writer();
    fcntl(fileno(out->stream), F_OFD_SETLK, &lock);
    struct stat old; /* a private file stays private when it is written again */
    if (stat(out->target, &old) == 0) fchmod(fileno(out->stream), old.st_mode & 0777);
    return true;
}

static void free_names(AtomicFile *out) {
    free(out->target);
    free(out->hidden);
}

bool atomic_file_open(AtomicFile *out, const char *path, RtError *error) {
    *out = (AtomicFile){.path = path};
    if (!path_make_folders(path)) return cannot_write(path, error);
    if (!check_target(path, error)) return false;
    out->target = realpath(path, NULL); /* write through a symbolic link, not over it */
    if (!out->target) out->target = format_text(error, "%s", path);
    if (out->target) out->hidden = hidden_name(out->target, error);
    if (out->hidden && open_hidden(out, error)) return true;
    free_names(out);
    return false;
}

bool atomic_file_commit(AtomicFile *out, RtError *error) {
    FILE *stream = out->stream;
    if (fflush(stream) || ferror(stream) || fsync(fileno(stream)) ||
        rename(out->hidden, out->target)) {
        cannot_write(out->path, error);
        atomic_file_discard(out);
        return false;
    }
    fclose(stream);
    free_names(out);
    return true;
}

void atomic_file_discard(AtomicFile *out) {
    fclose(out->stream);
    unlink(out->hidden);
    free_names(out);
}

bool atomic_file_can_open(const char *path, RtError *error) {
    AtomicFile out;
    if (!atomic_file_open(&out, path, error)) return false;
    /* On a full disk a file can still be made, but takes no byte. */
    bool room = (fputc(0, out.stream) != EOF && !fflush(out.stream)) || cannot_write(path, error);
    atomic_file_discard(&out);
    return room;
}
