#include "base/process.h"
#include "base/child.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_MS = 50 };

/* A socket, because a pipe would raise SIGPIPE in this process when the program dies. */
static bool start_with_input(Process *process, const char *const *words,
                             const EmbeddedFile *built_in, RtError *error) {
    int ends[2];
    if (process->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return FAIL(error, "cannot run %s: %s", words[0], strerror(errno));
    Launch launch = {words, built_in, ends[1], process->log};
    bool ok = child_start(&launch, &process->id, error);
    process->input = ends[0];
    close(ends[1]);
    if (!ok) close(ends[0]);
    return ok;
}

/* The log is in memory, so that a program can still complain of a full disk. */
bool process_start(Process *process, const char *const *words, const EmbeddedFile *built_in,
                   KeepGoing *keep_going, void *context, RtError *error) {
    *process = (Process){words[0], .log = memory_file("log"), keep_going, context};
    if (start_with_input(process, words, built_in, error)) return true;
    if (process->log >= 0) close(process->log);
    return false;
}

static bool is_wanted(const Process *process) {
    return !process->keep_going || process->keep_going(process->context);
}

bool process_feed(Process *process, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (!is_wanted(process)) return false;
        ssize_t sent = send(process->input, (const char *)bytes + done, size - done,
                            MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN && errno != EINTR) return false;
        if (sent < 0)
            poll(&(struct pollfd){.fd = process->input, .events = POLLOUT}, 1, PATIENCE_MS);
        if (sent > 0) done += (size_t)sent;
    }
    return true;
}

bool process_finish(Process *process, RtError *error) {
    close(process->input);
    for (int pause_ms = 1; !child_has_ended(process->id); pause_ms += pause_ms < PATIENCE_MS) {
        if (!is_wanted(process)) kill(process->id, SIGKILL);
        poll(NULL, 0, pause_ms);
    }
    RtError fate;
    bool ok = child_succeeded(child_wait(process->id), process->log, &fate);
    close(process->log);
    return ok || FAIL(error, "%s %s", process->name, fate.message);
}
