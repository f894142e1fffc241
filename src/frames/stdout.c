#include "frames/stdout.h"
#include "base/child.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

/* While text is held, descriptor 1 is a file in memory, which catches what child processes print
 * too, and this is the real one. The lock of `stdout` guards it. */
static int set_aside = -1;

/* The errno of a write of held text that failed, or 0. */
static int problem;

static bool is_apart_from_stderr(void) {
    struct stat out, err;
    return !fstat(STDOUT_FILENO, &out) && !S_ISCHR(out.st_mode) &&
           (fstat(STDERR_FILENO, &err) || out.st_dev != err.st_dev || out.st_ino != err.st_ino);
}

/* A stream has no orientation until the first thing is written to it. */
static bool has_had_text(void) { return fwide(stdout, 0) != 0; }

static int copy_of_stdout(void) { return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

void stdout_hold(void) {
    if (set_aside >= 0 || has_had_text() || !is_apart_from_stderr()) return;
    int memory = memory_file("text");
    if (memory < 0) return;
    flockfile(stdout);
    set_aside = copy_of_stdout();
    if (set_aside >= 0) dup2(memory, STDOUT_FILENO);
    funlockfile(stdout);
    close(memory);
}

/* Points standard output at `target`, where the held text goes first. */
static void redirect(int target) {
    fflush(stdout);
    char block[1 << 14];
    for (off_t done = 0; set_aside >= 0;) {
        ssize_t size = pread(STDOUT_FILENO, block, sizeof block, done);
        if (size > 0) size = write(target, block, (size_t)size);
        if (size < 0) problem = errno;
        if (size <= 0) break;
        done += size;
    }
    dup2(target, STDOUT_FILENO);
}

void stdout_release(void) {
    flockfile(stdout);
    if (set_aside >= 0) {
        redirect(set_aside);
        close(set_aside);
        set_aside = -1;
    }
    funlockfile(stdout);
}

/* A stream remembers that an earlier write failed, but not why. */
bool stdout_finish(RtError *error) {
    stdout_release();
    if (fflush(stdout)) problem = errno;
    if (problem) return FAIL(error, "cannot write to standard output: %s", strerror(problem));
    return !ferror(stdout) || FAIL(error, "cannot write to standard output: some text is lost");
}

FILE *stdout_take(RtError *error) {
    if (set_aside < 0 && has_had_text() && is_apart_from_stderr()) {
        error_set(error, "the script has printed to standard output, so an image there would be "
                         "unreadable: give the option -o -, or print with io.stderr:write");
        return NULL;
    }
    flockfile(stdout);
    int real = set_aside >= 0 ? set_aside : copy_of_stdout();
    FILE *stream = real < 0 ? NULL : fdopen(real, "w");
    if (stream) {
        redirect(STDERR_FILENO);
        set_aside = -1;
    } else {
        error_set(error, "cannot write to standard output: %s", strerror(errno));
        if (real != set_aside) close(real);
    }
    funlockfile(stdout);
    return stream;
}
