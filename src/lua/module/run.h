/* The run of a script in a Lua that is not ours, and how it ends.
 *
 * Videos may be encoded and their frames removed only if the script has ended well, and Lua does
 * not tell a module that. Stock Lua's exit status does, so there the run lasts as long as the
 * process.
 */
#pragma once

#include "frames/names.h"
#include "frames/scheduler.h"

typedef struct {
    RunOptions options;
    Name name;
    Scheduler *scheduler;
    pid_t process; /* with which it ends, or 0 if it ends with its state */
} HostedRun;

HostedRun *hosted_run_new(Name name, bool ends_with_process, RtError *error);

/* For when the Lua state is closed. The run may be freed. */
void hosted_run_close(HostedRun *run);
