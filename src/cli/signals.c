#include "cli/signals.h"
#include "base/memory.h"
#include "base/stack.h"
#include "frames/stdout.h"
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>

enum { PATIENCE_SECONDS = 20 };

static Interrupt interrupt = {.lock = PTHREAD_MUTEX_INITIALIZER};
static sem_t signalled;
static atomic_bool has_broken_pipe;

/* Those that end a process without a fault of its own. SIGQUIT stays the way to end it at once. */
static const int OTHER_STOPS[] = {SIGHUP,  SIGXCPU,   SIGUSR1, SIGUSR2, SIGPIPE,
                                  SIGALRM, SIGVTALRM, SIGPROF, SIGPWR,  SIGIO};

static void request_stop(int number) {
    if (number == SIGPIPE && !interrupt.requested) has_broken_pipe = true;
    interrupt.requested = true;
    sem_post(&signalled);
}

static void cancel(int number) {
    (void)number;
    interrupt.cancelled = true;
}

static void give_up(int number) {
    (void)number;
    _exit(STATUS_INTERRUPTED);
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

/* One that is ignored, as under nohup, or that a profiler handles, stays so. */
static void handle_if_fatal(int number, void (*handler)(int)) {
    struct sigaction old;
    if (!sigaction(number, NULL, &old) && old.sa_handler == SIG_DFL) handle(number, handler);
}

/* `ulimit -t` sets both limits alike, and then SIGKILL comes with no SIGXCPU before it. */
static void ask_for_notice_of_cpu_limit(void) {
    enum { MOST_SECONDS = 60 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) || limit.rlim_max == RLIM_INFINITY ||
        limit.rlim_cur != limit.rlim_max || limit.rlim_max < 2)
        return;
    rlim_t notice = 1 + limit.rlim_max / 50;
    limit.rlim_cur -= notice < MOST_SECONDS ? notice : MOST_SECONDS;
    setrlimit(RLIMIT_CPU, &limit);
}

/* Without a word, as any program does whose reader has gone. */
static void end_by_broken_pipe(void) {
    sigset_t none;
    sigemptyset(&none);
    fflush(NULL);
    signal(SIGPIPE, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    raise(SIGPIPE);
}

/* A thread and not a Lua hook, which would reach neither a running coroutine nor a long C call. */
static void *watch(void *unused) {
    (void)unused;
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* so that they reach a prompt that is reading */
    while (sem_wait(&signalled)) continue;
    /* A scene can be so slow that one batch never ends. Its last checkpoint must do then. */
    pthread_mutex_timedlock(&interrupt.lock,
                            &(struct timespec){.tv_sec = time(NULL) + PATIENCE_SECONDS});
    /* The script's own files get what it wrote to them, unless one of them blocks. */
    handle(SIGALRM, give_up);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 800000}, NULL);
    stdout_release();
    flockfile(stdout); /* for good, so that the script prints nothing after the last word */
    fflush(stdout);
    if (has_broken_pipe) end_by_broken_pipe();
    fputs("rtlua: interrupted\n", stderr);
    fflush(NULL);
    _exit(STATUS_INTERRUPTED);
}

Interrupt *signals_watch(bool has_prompt, RtError *error) {
    pthread_t watcher;
    sem_init(&signalled, 0, 0);
    int problem = thread_start(&watcher, watch, NULL);
    if (problem) {
        error_set(error, "cannot start a thread: %s", strerror(problem));
        return NULL;
    }
    pthread_detach(watcher);
    handle(SIGINT, has_prompt ? cancel : request_stop);
    handle(SIGTERM, request_stop);
    for (size_t i = 0; i < COUNT_OF(OTHER_STOPS); i++)
        handle_if_fatal(OTHER_STOPS[i], request_stop);
    ask_for_notice_of_cpu_limit();
    /* A write past the limit on file size should fail like any other, and leave nothing behind. */
    signal(SIGXFSZ, SIG_IGN);
    return &interrupt;
}
