#include "base/error.h"
#include "base/stack.h"
#include "cli/options.h"
#include "cli/prompt.h"
#include "cli/signals.h"
#include "frames/stdout.h"
#include "preview/preview.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

static int report_failure(const RtError *error) {
    fflush(stdout);
    fprintf(stderr, "rtlua: %s\n", error->message);
    return STATUS_FAILED;
}

static int show_version(void) {
    RtError error;
    const char *instruction_set = rt_instruction_set(&error);
    if (!instruction_set) return report_failure(&error);
    printf("rtlua %s (%s)\n", RTLUA_VERSION, instruction_set);
    return STATUS_DONE;
}

static int run_script(Command *command) {
    RtError error;
    setvbuf(stdout, NULL, _IOLBF, 0);
    command->run.interrupt = signals_watch(command->run.has_prompt, &error);
    Scheduler *scheduler = command->run.interrupt ? scheduler_new(&command->run, &error) : NULL;
    if (!scheduler) return report_failure(&error);
    bool ok = command->run.has_prompt ? prompt_run(&command->script, scheduler, &error)
                                      : script_run(&command->script, scheduler, &error) &&
                                            scheduler_finish(scheduler, &error);
    /* Ctrl-C reaches the script's child processes too, and their end is then no failure. */
    interrupt_yield(command->run.interrupt);
    int status = ok ? STATUS_DONE : report_failure(&error);
    int frames = scheduler_frames_on_disk(scheduler);
    if (!ok && frames && !command->run.quiet)
        fprintf(stderr, "%d frames are finished, and --resume will keep them\n", frames);
    scheduler_free(scheduler);
    return status;
}

/* Or the next file to be opened would take a closed stream's number, and get its text. Each is
 * opened the wrong way round, so that using it still fails. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static bool came_closed(int stream) { return (fcntl(stream, F_GETFL) & O_ACCMODE) == O_RDONLY; }

/* At exit, because a script can end the process too. Whoever closed the stream wants no text. */
static void check_stdout(int status, void *unused) {
    (void)unused;
    RtError error;
    if (stdout_finish(&error) || status != STATUS_DONE || came_closed(STDOUT_FILENO)) return;
    report_failure(&error);
    fflush(NULL);
    _exit(STATUS_FAILED);
}

static int run_command(int argc, char **argv) {
    Command command;
    RtError error;
    if (!command_parse(&command, argc, argv, &error)) {
        fprintf(
            stderr,
            "rtlua: %s\nusage: rtlua [options] script.lua [arguments]; --help lists the options\n",
            error.message);
        return STATUS_USAGE;
    }
    if (command.action == ACTION_PREVIEW)
        return preview_serve(&command.script, &command.run, command.port, &error)
                   ? STATUS_INTERRUPTED
                   : report_failure(&error);
    on_exit(check_stdout, NULL);
    if (command.action == ACTION_HELP) {
        fputs(USAGE, stdout);
        return STATUS_DONE;
    }
    return command.action == ACTION_VERSION ? show_version() : run_script(&command);
}

/* For ffmpeg, which inherits the limit. */
static void raise_stack_limit(void) {
    enum { USUAL_BYTES = 8 << 20 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur >= USUAL_BYTES) return;
    limit.rlim_cur = limit.rlim_max < USUAL_BYTES ? limit.rlim_max : USUAL_BYTES;
    setrlimit(RLIMIT_STACK, &limit);
}

typedef struct {
    int argc;
    char **argv;
    int status;
} Invocation;

static void invoke(void *context) {
    Invocation *invocation = context;
    invocation->status = run_command(invocation->argc, invocation->argv);
}

int main(int argc, char **argv) {
    fill_closed_streams();
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, no child's failure could be seen */
    raise_stack_limit();
    Invocation invocation = {argc, argv, STATUS_FAILED};
    with_ample_stack(invoke, &invocation);
    return invocation.status;
}
