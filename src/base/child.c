#include "base/child.h"
#include "base/built_in.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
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

int memory_file(const char *name) {
    enum { NOT_EXECUTABLE = 0x08 }; /* MFD_NOEXEC_SEAL, which Linux knows from 6.3 on */
    int file = memfd_create(name, MFD_CLOEXEC | NOT_EXECUTABLE);
    if (file < 0 && errno == EINVAL) file = memfd_create(name, MFD_CLOEXEC);
    return past_standard_streams(file);
}

/* This and the next return an errno. `copy` is a built-in program's, or -1. */
static int spawn(const Launch *launch, const char *path, int copy, pid_t *id) {
    const int files[] = {launch->channel, launch->log, launch->log, [PROGRAM_FILE] = copy};
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem) return problem;
    for (int to = 0; to <= PROGRAM_FILE && !problem; to++)
        if (files[to] >= 0) problem = posix_spawn_file_actions_adddup2(&actions, files[to], to);
    if (!problem)
        problem = posix_spawnp(id, path, &actions, NULL, (char *const *)launch->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* Takes over `copy`, which is -1 if it could not be made. It is busy for a moment if a child that
 * another thread is starting got hold of it while it was being written. */
static int spawn_copy(const Launch *launch, int copy, pid_t *id) {
    enum { MOST_TRIES = 200, PAUSE_MS = 10 };
    copy = past_standard_streams(copy);
    if (copy < 0) return errno;
    int problem = spawn(launch, PROGRAM_PATH, copy, id);
    for (int tries = 1; problem == ETXTBSY && tries < MOST_TRIES; tries++) {
        poll(NULL, 0, PAUSE_MS);
        problem = spawn(launch, PROGRAM_PATH, copy, id);
    }
    close(copy);
    return problem;
}

/* A system that runs nothing from memory often runs nothing from /tmp either. */
static bool spawn_from_a_folder(const Launch *launch, pid_t *id) {
    const char *folders[] = {secure_getenv("TMPDIR"), secure_getenv("XDG_RUNTIME_DIR"), "/tmp",
                             "/var/tmp", secure_getenv("HOME")};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (folders[i] && *folders[i] &&
            !spawn_copy(launch, built_in_copy_to_folder(launch->built_in, folders[i]), id))
            return true;
    return false;
}

static bool start_file(const Launch *launch, const char *path, pid_t *id, RtError *error) {
    int problem = spawn(launch, path, -1, id);
    return !problem || FAIL(error, "cannot run %s: %s", path, strerror(problem));
}

static bool start_copy(const Launch *launch, pid_t *id, RtError *error) {
    int problem = spawn_copy(launch, built_in_copy_to_memory(launch->built_in), id);
    if (problem != EACCES && problem != EPERM)
        return !problem || FAIL(error, "cannot run %s from memory, as " PROGRAM_PATH ": %s",
                                launch->words[0], strerror(problem));
    return spawn_from_a_folder(launch, id) ||
           FAIL(error,
                "this system lets %s run neither from memory (vm.memfd_noexec) nor from a "
                "temporary folder (noexec): set TMPDIR to a folder where programs may run",
                launch->words[0]);
}

bool child_start(const Launch *launch, pid_t *id, RtError *error) {
    if (!launch->built_in) return start_file(launch, launch->words[0], id, error);
    char bundled[PATH_MAX];
    if (built_in_find_bundled(launch->built_in, bundled))
        return start_file(launch, bundled, id, error);
    return start_copy(launch, id, error);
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
