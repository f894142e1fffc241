/* The server's loop. */
#include "preview/preview.h"
#include "preview/server.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* The longest wait between two looks at the files. */
enum { LOOK_MILLISECONDS = 10 };

static int catch_signals(void) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaddset(&stops, SIGHUP); /* nohup ignores it */
    signal(SIGHUP, sigismember(&stops, SIGHUP) ? SIG_DFL : SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no run has a status */
    sigprocmask(SIG_BLOCK, &stops, NULL);
    return signalfd(-1, &stops, SFD_CLOEXEC);
}

/* A run tells of a file before it writes it. Were that still unheard at the second look at the
 * change, the script would set off its own reload. So this takes as much as the pipe can hold. */
static void hear_all(Session *session, Run *run) {
    for (size_t i = 0; run->id && i <= MESSAGE_PIPE_BYTES / sizeof(Message); i++) {
        if (poll(&(struct pollfd){run->messages, POLLIN, 0}, 1, 0) <= 0) return;
        session_hear(session, run);
    }
}

/* False once there is a signal. */
static bool take_turn(Session *session, Server *server, int signals) {
    enum { SIGNALS, NEWEST, OUTPUT, BEFORE, REQUESTS, SOURCES };
    const Run *newest = &session->newest;
    struct pollfd sources[SOURCES] = {
        {signals, POLLIN, 0},
        {newest->id ? newest->messages : -1, POLLIN, 0},
        {newest->id ? newest->output : -1, POLLIN, 0},
        {session_hears_before(session) ? session->before.messages : -1, POLLIN, 0},
        {server->events, POLLIN, 0}};
    poll(sources, SOURCES, server_is_busy(server) ? 0 : LOOK_MILLISECONDS);
    if (sources[OUTPUT].revents) session_read_output(session);
    if (sources[BEFORE].revents) session_hear(session, &session->before);
    hear_all(session, &session->newest);
    session_look_around(session);
    server_run(server);
    return !sources[SIGNALS].revents;
}

/* A program that has started the preview gets the bare address. */
static void announce(int port) {
    setvbuf(stdout, NULL, _IOLBF, 0); /* for the runs, which inherit it */
    fprintf(stderr, "previewing at http://127.0.0.1:%d/ until Ctrl-C\n", port);
    if (!isatty(STDOUT_FILENO)) printf("http://127.0.0.1:%d/\n", port);
    fflush(stdout);
}

bool preview_serve(const Script *script, const RunOptions *options, int port, RtError *error) {
    if (script->path && access(script->path, R_OK) != 0)
        return FAIL(error, "cannot open %s: %s", script->path, strerror(errno));
    int signals = catch_signals();
    if (signals < 0) return FAIL(error, "cannot wait for signals: %s", strerror(errno));
    Session session = session_new(script, options);
    Server server;
    if (!server_open(&server, &session, port, error)) return false;
    announce(server.port);
    session_reload(&session);
    while (take_turn(&session, &server, signals)) continue;
    server_close(&server);
    session_free(&session);
    return true;
}
