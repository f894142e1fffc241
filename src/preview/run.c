#include "preview/run.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROLS, MESSAGES, OUTPUT, PIPES };
enum { READ_END, WRITE_END };

/* It keeps none of the server's sockets. If the server dies, the run's guard ends the run and all
 * that it has started, for which a paused one must wake. */
static void become_child(int pipes[PIPES][2], pid_t server) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGCONT);
    if (getppid() != server) _exit(1);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(pipes[OUTPUT][WRITE_END], STDOUT_FILENO);
    dup2(pipes[OUTPUT][WRITE_END], STDERR_FILENO);
    /* The server's own descriptors come first, so these two are not among the targets. */
    dup3(pipes[CONTROLS][READ_END], CONTROLS_FD, O_CLOEXEC);
    dup3(pipes[MESSAGES][WRITE_END], MESSAGES_FD, O_CLOEXEC);
    closefrom(MESSAGES_FD + 1);
    fcntl(CONTROLS_FD, F_SETFL, O_NONBLOCK);
}

bool run_start(Run *run, const Script *script, const RunOptions *options, const Controls *controls,
               RtError *error) {
    int pipes[PIPES][2], made = 0;
    while (made < PIPES && pipe2(pipes[made], O_CLOEXEC) == 0) made++;
    pid_t server = getpid(), id = made == PIPES ? fork() : -1;
    if (id == 0) {
        become_child(pipes, server);
        child_main(script, *options, controls);
    }
    if (id < 0) {
        error_set(error, "cannot run the script: %s", strerror(errno));
        for (int end = 0; end < 2 * made; end++) close(pipes[end / 2][end % 2]);
        return false;
    }
    setpgid(id, id); /* here too, or a quick kill might miss it */
    *run = (Run){id, pipes[CONTROLS][WRITE_END], pipes[MESSAGES][READ_END],
                 .output = pipes[OUTPUT][READ_END]};
    close(pipes[CONTROLS][READ_END]);
    close(pipes[MESSAGES][WRITE_END]);
    close(pipes[OUTPUT][WRITE_END]);
    fcntl(run->controls, F_SETFL, O_NONBLOCK);
    fcntl(run->messages, F_SETFL, O_NONBLOCK);
    fcntl(run->output, F_SETFL, O_NONBLOCK);
    fcntl(run->messages, F_SETPIPE_SZ, MESSAGE_PIPE_BYTES);
    return true;
}

/* A pipe takes so small a write whole or not at all. It is full only if the run does not trace. */
void run_steer(Run *run, const Controls *controls) {
    run->lacks_controls = run->id && write(run->controls, controls, sizeof *controls) < 0;
}

void run_pause(const Run *run, bool is_paused) {
    if (run->id) kill(-run->id, is_paused ? SIGSTOP : SIGCONT);
}

static pid_t kill_run(Run *run) {
    pid_t id = run->id;
    kill(-id, SIGKILL);
    close(run->controls);
    close(run->messages);
    close(run->output);
    inbox_clear(&run->inbox);
    *run = (Run){0};
    return id;
}

void run_end(Run *run, List *dying) {
    if (!run->id) return;
    pid_t id = kill_run(run);
    if (!list_add(dying, &id, sizeof id, &(RtError){{0}})) waitpid(id, NULL, 0);
}

void runs_reap(List *dying, bool waits) {
    pid_t *ids = dying->items;
    for (size_t i = dying->count; i-- > 0;)
        if (waitpid(ids[i], NULL, waits ? 0 : WNOHANG) != 0) ids[i] = ids[--dying->count];
}

void run_end_broken(Run *run, RtError *cause) {
    int status = 0;
    waitpid(kill_run(run), &status, 0);
    if (WIFSIGNALED(status))
        error_set(cause, "the script was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else
        error_set(cause, "the script exited with status %d", WEXITSTATUS(status));
}
