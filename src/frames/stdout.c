#include "frames/stdout.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

FILE *stdout_take(RtError *error) {
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (!stream) {
        error_set(error, "cannot write to standard output: %s", strerror(errno));
        if (copy >= 0) close(copy);
        return NULL;
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fflush(stdout);
    return stream;
}

void stdout_stop_holding(void) {
    fflush(stdout);
    setvbuf(stdout, NULL, _IOLBF, 0);
}
