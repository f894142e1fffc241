#include "base/confined.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Time is counted on the processor, which a busy machine does not change. The clock only ends work
 * that waits for ever, and has this many seconds for each of those. */
enum { CLOCK_PATIENCE = 60 };

static void set_limit(unsigned resource, double most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return;
    limit.rlim_cur = most < (double)limit.rlim_max ? (rlim_t)most : limit.rlim_max;
    setrlimit(resource, &limit);
}

static double mapped_pages(void) {
    char text[64] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0) return -1;
    bool known = read(file, text, sizeof text - 1) > 0;
    close(file);
    return known ? strtod(text, NULL) : -1;
}

void confined_allow(double seconds, size_t bytes) {
    double page = (double)sysconf(_SC_PAGESIZE), pages = mapped_pages();
    double all = page * (double)sysconf(_SC_PHYS_PAGES);
    if (pages >= 0)
        set_limit(RLIMIT_AS, pages * page + ((double)bytes < all ? (double)bytes : all));
    set_limit(RLIMIT_CPU, (double)clock() / CLOCKS_PER_SEC + seconds + 0.5);
    alarm((unsigned)(seconds * CLOCK_PATIENCE));
}

static void confine(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    set_limit(RLIMIT_CORE, 0);
    signal(SIGXCPU, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
}

bool confined_run(void (*work)(void *context), void *context, RtError *error) {
    pid_t parent = getpid(), child = fork();
    if (child < 0) return FAIL(error, "could not start: %s", strerror(errno));
    if (child == 0) {
        confine(parent);
        work(context);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (status == 0) return true;
    int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (cause == SIGXCPU || cause == SIGALRM) return FAIL(error, "took too long");
    return FAIL(error, cause == SIGKILL ? "was killed, perhaps for lack of memory" : "crashed");
}
