#include "cli/prompt.h"
#include "base/list.h"
#include "cli/console.h"
#include "frames/stdout.h"
#include "lua/interpreter/statement.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Interpreter *interpreter;
    Scheduler *scheduler;
    Interrupt *interrupt;
    Console console;
    List text; /* the lines of an unfinished statement */
    RtError error;
} Prompt;

/* Whether Ctrl-C was pressed since the last look. */
static bool take_cancel(const Prompt *prompt) {
    interrupt_yield(prompt->interrupt);
    return atomic_exchange(&prompt->interrupt->cancelled, false);
}

static void show_error(const Prompt *prompt) {
    stdout_release();
    fflush(stdout);
    if (take_cancel(prompt))
        fputs(prompt->console.editor ? "\rinterrupted\n" : "interrupted\n", stderr); /* over ^C */
    else
        fprintf(stderr, "%s\n", prompt->error.message);
}

/* Each statement is a run of its own: it may write a file again, and its videos end with it. */
static void take_line(Prompt *prompt, const char *line, size_t length) {
    char *place = list_extend(&prompt->text, length, 1, &prompt->error);
    Outcome outcome = STATEMENT_FAILED;
    if (place) {
        memcpy(place, line, length);
        scheduler_restart(prompt->scheduler);
        outcome = statement_run(prompt->interpreter, prompt->text.items,
                                prompt->text.count - (line[length - 1] == '\n'), &prompt->error);
    }
    if (outcome == STATEMENT_UNFINISHED) return;
    prompt->text.count = 0;
    if (outcome == STATEMENT_FAILED || !scheduler_finish(prompt->scheduler, &prompt->error))
        show_error(prompt);
}

static void converse(Prompt *prompt) {
    if (prompt->console.editor && !scheduler_options(prompt->scheduler)->quiet)
        printf("rtlua %s. Tab completes a name, Ctrl-C stops a statement, and Ctrl-D leaves.\n",
               RTLUA_VERSION);
    for (bool is_open = true; is_open;) {
        size_t length = 0;
        take_cancel(prompt);
        const char *line =
            console_read(&prompt->console, prompt->text.count ? ">> " : "> ", &length);
        bool is_cancelled = take_cancel(prompt);
        if (is_cancelled) prompt->text.count = 0;
        if (line) take_line(prompt, line, length);
        if (!line) putchar('\n');
        is_open = line || is_cancelled;
    }
    if (prompt->text.count) show_error(prompt);
}

bool prompt_run(const Script *script, Scheduler *scheduler, RtError *error) {
    Prompt prompt = {.interpreter = interpreter_new(script, scheduler, error),
                     .scheduler = scheduler,
                     .interrupt = scheduler_options(scheduler)->interrupt};
    if (!prompt.interpreter) return false;
    bool ok =
        interpreter_run_script(prompt.interpreter, error) && scheduler_finish(scheduler, error);
    bool goes_on = ok || prompt.interrupt->cancelled;
    if (goes_on) {
        console_open(&prompt.console, prompt.interpreter, prompt.interrupt);
        if (!ok) show_error(&prompt);
        converse(&prompt);
        console_close(&prompt.console);
    }
    free(prompt.text.items);
    interpreter_free(prompt.interpreter);
    return goes_on;
}
