#include "preview/guard.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/stack.h"
#include "preview/messages.h"
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 100 };

/* A script that has made no progress for so long may be stuck. */
#define PATIENCE_SECONDS 1.5

/* Half of the machine's, or what `ulimit -m` allows. */
static double most_bytes(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_RSS, &limit);
    return fmin((double)limit.rlim_cur,
                (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 2);
}

static void check_memory(const char *place) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0 || 1024.0 * (double)usage.ru_maxrss <= most_bytes())
        return;
    RtError problem;
    error_set(&problem, "%sstopped at %.0f MB, the most memory that a script gets in a preview",
              place, most_bytes() / (1 << 20));
    problem_send(MESSAGE_FAILURE, &problem);
    abandon_run();
}

static void look_at_script(const Guard *guard, double *next_report) {
    double now = clock_seconds(), waited = now - guard->last_progress;
    const char *place = now - guard->last_place < 1 ? guard->place.message : "";
    check_memory(place);
    if (waited < PATIENCE_SECONDS || now < *next_report) return;
    *next_report = now + 1;
    RtError delay;
    error_set(&delay, "%sstill running after %.0f s. If it is stuck in a loop, mend it and save.",
              place, waited);
    problem_send(MESSAGE_DELAY, &delay);
}

/* A pipe that has lost its reader ends the wait. */
static void *keep_guard(void *context) {
    Guard *guard = context;
    double next_report = 0;
    for (int wait = LOOK_MILLISECONDS; poll(&(struct pollfd){MESSAGES_FD, 0, 0}, 1, wait) <= 0;) {
        pthread_mutex_lock(&guard->lock);
        if (guard->has_ended)
            wait = -1;
        else
            look_at_script(guard, &next_report);
        pthread_mutex_unlock(&guard->lock);
    }
    abandon_run();
}

bool guard_start(Guard *guard, RtError *error) {
    *guard = (Guard){PTHREAD_MUTEX_INITIALIZER, .last_progress = clock_seconds()};
    pthread_t thread;
    return thread_start(&thread, keep_guard, guard) == 0 || FAIL(error, "cannot start a thread");
}

void guard_note_place(Guard *guard, const char *place) {
    pthread_mutex_lock(&guard->lock);
    error_set(&guard->place, "%s", place);
    guard->last_place = clock_seconds();
    pthread_mutex_unlock(&guard->lock);
}

void guard_note_progress(Guard *guard) {
    pthread_mutex_lock(&guard->lock);
    guard->last_progress = clock_seconds();
    pthread_mutex_unlock(&guard->lock);
}

void guard_note_end(Guard *guard) {
    pthread_mutex_lock(&guard->lock);
    guard->has_ended = true;
    pthread_mutex_unlock(&guard->lock);
}
