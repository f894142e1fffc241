/* One run of the script, as the server sees it: a child process and the pipes to it. */
#pragma once

#include "lua/script.h"
#include "preview/messages.h"
#include <sys/types.h>

/* All zeros is no run. */
typedef struct {
    pid_t id;
    int controls, messages, output; /* the last has what it prints */
} Run;

bool run_start(Run *run, const Script *script, const RunOptions *options, const Controls *controls,
               RtError *error);
void run_steer(const Run *run, const Controls *controls);
void run_pause(const Run *run, bool is_paused);

/* Kills it with all that it has started, and returns its status as waitpid gives it. */
int run_end(Run *run);

/* The child's side, in child.c and refine.c. */
_Noreturn void child_main(const Script *script, RunOptions options, const Controls *controls);

/* Traces the frame for good, again whenever the controls change. */
_Noreturn void refine(const RtFrame *frame, int number, int threads, Controls controls);
