#include "frames/copy.h"
#include "base/atomic_file.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_read(const char *path, RtError *error) {
    return FAIL(error, "cannot read '%s': %s", path, strerror(errno));
}

bool copy_stream(FILE *source, const char *from, const char *to, RtError *error) {
    struct stat original;
    AtomicFile out;
    if (fstat(fileno(source), &original)) return cannot_read(from, error);
    if (!atomic_file_open(&out, to, error)) return false;
    fchmod(fileno(out.stream), (original.st_mode & 0666) | S_IWUSR);
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, source)) > 0;)
        fwrite(block, 1, size, out.stream);
    if (!ferror(source)) return atomic_file_commit(&out, error);
    cannot_read(from, error);
    atomic_file_discard(&out);
    return false;
}

bool copy_file(const char *from, const char *to, RtError *error) {
    FILE *source = fopen(from, "rbe");
    if (!source) return cannot_read(from, error);
    bool ok = copy_stream(source, from, to, error);
    fclose(source);
    return ok;
}

/* NFS has only the second way, and FAT only the first. */
bool move_if_free(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
    return link(from, to) == 0 && unlink(from) == 0;
}
