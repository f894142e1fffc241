#include "base/file_version.h"
#include <sys/stat.h>
#include <time.h>

/* FAT has the coarsest time stamps. */
enum { LONGEST_TICK_SECONDS = 2 };

FileVersion file_version(const char *path) {
    time_t now = time(NULL);
    struct stat file;
    if (stat(path, &file)) return (FileVersion){.is_settled = true};
    const uint64_t status[] = {file.st_dev,
                               file.st_ino,
                               (uint64_t)file.st_size,
                               (uint64_t)file.st_mtim.tv_sec,
                               (uint64_t)file.st_mtim.tv_nsec,
                               (uint64_t)file.st_ctim.tv_sec,
                               (uint64_t)file.st_ctim.tv_nsec};
    return (FileVersion){.status = digest_bytes(0, status, sizeof status),
                         .is_settled = now - file.st_ctim.tv_sec > LONGEST_TICK_SECONDS &&
                                       now - file.st_mtim.tv_sec > LONGEST_TICK_SECONDS};
}

/* To open a pipe would wait for its writer. */
static Digest digest_contents(const char *path) {
    struct stat file;
    Digest contents = 0;
    FILE *stream = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream) return 0;
    digest_file(stream, file.st_size, &contents);
    fclose(stream);
    return contents;
}

void file_version_seal(FileVersion *version, const char *path) {
    if (!version->is_settled) version->contents = digest_contents(path);
}

bool file_version_holds(FileVersion *version, const char *path) {
    FileVersion now = file_version(path);
    if (now.status != version->status ||
        (!version->is_settled && digest_contents(path) != version->contents))
        return false;
    version->is_settled |= now.is_settled;
    return true;
}
