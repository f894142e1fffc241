#include "base/child.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A built-in program stays open in the child, where an emulator would come back to read it. */
enum { PROGRAM_FILE = STDERR_FILENO + 1 };
#define PROGRAM_PATH "/proc/self/fd/3"

static int past_standard_streams(int file) {
    if (file < 0 || file > STDERR_FILENO) return file;
    int copy = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return copy;
}

int memory_file(const char *name) { return past_standard_streams(memfd_create(name, MFD_CLOEXEC)); }

static int executable_file(const char *name) {
    enum { EXECUTABLE = 0x10 }; /* MFD_EXEC, which Linux knows from 6.3 on */
    int file = memfd_create(name, MFD_CLOEXEC | EXECUTABLE);
    return file < 0 && errno == EINVAL ? memory_file(name) : past_standard_streams(file);
}

/* This and the next return an errno. `program` is -1 for one on the PATH. */
static int spawn(const Launch *launch, int program, pid_t *id) {
    const int files[] = {launch->channel, launch->log, launch->log, [PROGRAM_FILE] = program};
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem) return problem;
    for (int to = 0; to <= PROGRAM_FILE && !problem; to++)
        if (files[to] >= 0) problem = posix_spawn_file_actions_adddup2(&actions, files[to], to);
    if (!problem)
        problem = posix_spawnp(id, program < 0 ? launch->words[0] : PROGRAM_PATH, &actions, NULL,
                               (char *const *)launch->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static int spawn_built_in(const Launch *launch, pid_t *id) {
    const EmbeddedFile *program = launch->built_in;
    int file = executable_file(program->name);
    if (file < 0) return errno;
    /* The limit on a file's size cuts a write short, and would end the host at a second one. */
    ssize_t written = write(file, program->bytes, program->size);
    int problem = written < 0 ? errno : (size_t)written < program->size ? EFBIG : 0;
    if (!problem) problem = spawn(launch, file, id);
    close(file);
    return problem;
}

bool child_start(const Launch *launch, pid_t *id, RtError *error) {
    int problem = launch->built_in ? spawn_built_in(launch, id) : spawn(launch, -1, id);
    return !problem ||
           FAIL(error, "cannot run %s%s: %s", launch->words[0],
                launch->built_in ? " from memory, as " PROGRAM_PATH : "", strerror(problem));
}

int child_wait(pid_t id) {
    int status = STATUS_LOST;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

bool child_has_ended(pid_t id) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)id, &end, WEXITED | WNOHANG | WNOWAIT) < 0 || end.si_pid;
}

bool child_succeeded(int status, int log, RtError *error) {
    if (status == 0) return true;
    if (status == STATUS_LOST)
        return FAIL(error, "may have failed: its status is lost in a program that ignores SIGCHLD");
    if (WIFSIGNALED(status)) return FAIL(error, "was stopped: %s", strsignal(WTERMSIG(status)));
    char said[400] = "";
    ssize_t length = pread(log, said, sizeof said - 1, 0);
    while (length > 0 && said[length - 1] == '\n') said[--length] = '\0';
    for (char *end = strchr(said, '\n'); end; end = strchr(end, '\n')) *end = ' ';
    return FAIL(error, "failed with status %d%s%s", WEXITSTATUS(status), *said ? ": " : "", said);
}
