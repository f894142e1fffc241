#include "base/process.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 50 };

/* Returns an errno. */
static int spawn(Process *process, const char *const *words, int input) {
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem) return problem;
    problem = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    for (int to = STDOUT_FILENO; to <= STDERR_FILENO && !problem; to++)
        problem = posix_spawn_file_actions_adddup2(&actions, fileno(process->log), to);
    if (!problem)
        problem =
            posix_spawnp(&process->id, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* The log is in memory, so that a program can still complain of a full disk. The input is a
 * socket, because a pipe would raise SIGPIPE in this process when the program dies. */
bool process_start(Process *process, const char *const *words, KeepGoing *keep_going, void *context,
                   RtError *error) {
    *process = (Process){.name = words[0], .keep_going = keep_going, .context = context};
    int ends[2] = {-1, -1};
    process->log = fdopen(memfd_create("log", MFD_CLOEXEC), "r");
    bool ready = process->log && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    int problem = ready ? spawn(process, words, ends[1]) : errno;
    process->input = ends[0];
    if (ready) close(ends[1]);
    if (ready && !problem) return true;
    if (ready) close(ends[0]);
    if (process->log) fclose(process->log);
    return FAIL(error, "cannot run %s: %s", words[0], strerror(problem));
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

static bool report_failure(const Process *process, int status, RtError *error) {
    char said[400];
    fseek(process->log, 0, SEEK_SET);
    size_t length = fread(said, 1, sizeof said - 1, process->log);
    while (length > 0 && said[length - 1] == '\n') length--;
    said[length] = '\0';
    for (char *end = strchr(said, '\n'); end; end = strchr(end, '\n')) *end = ' ';
    if (WIFSIGNALED(status))
        return FAIL(error, "%s was stopped: %s", process->name, strsignal(WTERMSIG(status)));
    return FAIL(error, "%s failed with status %d%s%s", process->name, WEXITSTATUS(status),
                length ? ": " : "", said);
}

bool process_finish(Process *process, RtError *error) {
    close(process->input);
    int status = 0;
    for (int pause_ms = 1; waitpid(process->id, &status, WNOHANG) == 0;
         pause_ms += pause_ms < PATIENCE_MS) {
        if (!is_wanted(process)) kill(process->id, SIGKILL);
        poll(NULL, 0, pause_ms);
    }
    bool ok = status == 0 || report_failure(process, status, error);
    fclose(process->log);
    return ok;
}
