#include "cli/keys.h"
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <wchar.h>

/* While a line is edited, these signals are blocked and come through a descriptor. */
typedef struct {
    sigset_t held;
    int signals;
    const Interrupt *interrupt;
} Reading;

/* A process has one terminal. */
static Reading reading;

/* Lets it through while the terminal is in its usual mode, since the process may stop or end. */
static void take_signal(EditLine *editor) {
    struct signalfd_siginfo caught;
    if (read(reading.signals, &caught, sizeof caught) != sizeof caught) return;
    el_resize(editor);
    if (caught.ssi_signo == SIGWINCH) return;
    el_set(editor, EL_PREP_TERM, 0);
    raise((int)caught.ssi_signo);
    pthread_sigmask(SIG_UNBLOCK, &reading.held, NULL);
    pthread_sigmask(SIG_BLOCK, &reading.held, NULL);
    if (interrupt_requested(reading.interrupt)) return;
    el_set(editor, EL_PREP_TERM, 1);
    putchar('\r');
    el_set(editor, EL_REFRESH);
}

/* Returns 1 for a character, 0 at the end of the input, and -1 if the line is given up. */
static int read_key(EditLine *editor, wchar_t *key) {
    for (mbstate_t begun = {0}; !interrupt_requested(reading.interrupt);) {
        struct pollfd sources[] = {{reading.signals, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
        poll(sources, 2, -1);
        if (sources[0].revents) take_signal(editor);
        if (sources[0].revents || !sources[1].revents) continue;
        char byte = 0;
        if (read(STDIN_FILENO, &byte, 1) != 1) return 0;
        size_t length = mbrtowc(key, &byte, 1, &begun);
        if (length <= 1) return 1;
        if (length == (size_t)-1) begun = (mbstate_t){0}; /* no UTF-8, and so dropped */
    }
    return -1;
}

const char *keys_read_line(EditLine *editor, const Interrupt *interrupt) {
    static const int HELD[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};
    sigset_t before;
    sigemptyset(&reading.held);
    for (size_t i = 0; i < sizeof HELD / sizeof *HELD; i++) sigaddset(&reading.held, HELD[i]);
    reading.signals = signalfd(-1, &reading.held, SFD_CLOEXEC);
    reading.interrupt = interrupt;
    el_set(editor, EL_GETCFN, read_key);
    pthread_sigmask(SIG_BLOCK, &reading.held, &before);
    int count = 0;
    const char *line = el_gets(editor, &count);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(reading.signals);
    return count > 0 ? line : NULL;
}
