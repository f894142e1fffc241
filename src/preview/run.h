/* One run of the script, as the server sees it: a child process and the pipes to it. */
#pragma once

#include "lua/interpreter/script.h"
#include "preview/messages.h"
#include <sys/types.h>

/* All zeros is no run. */
typedef struct {
    pid_t id;
    int controls, messages, output; /* the last has what it prints */
    bool lacks_controls;            /* their pipe was full */
    Inbox inbox;
} Run;

bool run_start(Run *run, const Script *script, const RunOptions *options, const Controls *controls,
               RtError *error);
void run_steer(Run *run, const Controls *controls);
void run_pause(const Run *run, bool is_paused);

/* Kills it with all that it has started. A large process is slow to go, so its id joins the
 * `dying`. runs_reap clears away those that have gone, or with `waits` all. */
void run_end(Run *run, List *dying);
void runs_reap(List *dying, bool waits);

/* Ends a run that has broken off, and says how. */
void run_end_broken(Run *run, RtError *cause);

/* The child's side, in child.c and refine.c. */
_Noreturn void child_main(const Script *script, RunOptions options, const Controls *controls);

/* Traces the frame for good, again whenever the controls change. */
_Noreturn void refine(const RtFrame *frame, int number, int threads, Controls controls);
