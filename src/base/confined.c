#include "base/confined.h"
#include "base/child.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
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

void confine_self(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_limit(RLIMIT_CORE, 0);
    signal(SIGXCPU, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

const char *confined_fate(int status) {
    if (status == STATUS_LOST) return "crashed or took too long";
    switch (WIFSIGNALED(status) ? WTERMSIG(status) : 0) {
    case SIGXCPU:
    case SIGALRM: return "took too long";
    case SIGKILL: return "was killed, perhaps for lack of memory";
    case SIGABRT:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGSEGV: return "crashed";
    default: return NULL;
    }
}
