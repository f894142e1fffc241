#include "preview/log.h"
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A loop that prints without end must not fill a disk. */
enum { MOST_ECHOED = 1 << 20, PIPE_BYTES = 1 << 16 };

static void echo(const char *text, size_t size) {
    enum { PATIENCE_MILLISECONDS = 20 }; /* for a terminal that is merely slow */
    for (size_t done = 0; done < size;) {
        if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS) < 1) return;
        ssize_t more =
            write(STDERR_FILENO, text + done, size - done < PIPE_BUF ? size - done : PIPE_BUF);
        if (more <= 0) return;
        done += (size_t)more;
    }
}

void log_say(const char *message) {
    char line[PIPE_BUF];
    snprintf(line, sizeof line, "rtlua: %s\n", message);
    echo(line, strlen(line));
}

static void keep_end(char kept[LOG_SIZE], const char *text, size_t size) {
    size_t added = size < LOG_SIZE ? size : LOG_SIZE - 1, used = strlen(kept),
           old = used + added < LOG_SIZE ? used : LOG_SIZE - 1 - added;
    memmove(kept, kept + used - old, old);
    text += size - added;
    for (size_t i = 0; i < added; i++) kept[old + i] = (char)(text[i] ? text[i] : ' ');
    kept[old + added] = '\0';
    for (char *c = kept; (*c & 0xC0) == 0x80; c++) *c = ' '; /* the rest of a character in UTF-8 */
}

bool log_read(Log *log, int fd) {
    char text[PIPE_BYTES];
    ssize_t count = read(fd, text, sizeof text);
    if (count <= 0) return false;
    bool echoes = log->total < MOST_ECHOED;
    log->total += (size_t)count;
    if (echoes) echo(text, (size_t)count);
    if (echoes && log->total >= MOST_ECHOED)
        log_say("the script goes on printing, which only the page shows from here");
    keep_end(log->text, text, (size_t)count);
    return true;
}
