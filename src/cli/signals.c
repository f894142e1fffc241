#include "cli/signals.h"
#include "frames/stdout.h"
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { PATIENCE_SECONDS = 20 };

static Interrupt interrupt = {.lock = PTHREAD_MUTEX_INITIALIZER};
static sem_t signalled;

static void request_stop(int number) {
    (void)number;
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
    fputs("rtlua: interrupted\n", stderr);
    fflush(NULL);
    _exit(STATUS_INTERRUPTED);
}

Interrupt *signals_watch(bool has_prompt, RtError *error) {
    pthread_t watcher;
    sem_init(&signalled, 0, 0);
    int problem = pthread_create(&watcher, NULL, watch, NULL);
    if (problem) {
        error_set(error, "cannot start a thread: %s", strerror(problem));
        return NULL;
    }
    pthread_detach(watcher);
    handle(SIGINT, has_prompt ? cancel : request_stop);
    handle(SIGTERM, request_stop);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) handle(SIGHUP, request_stop); /* nohup ignores it */
    /* A write past the limit on file size should fail like any other, and leave nothing behind. */
    signal(SIGXFSZ, SIG_IGN);
    return &interrupt;
}
