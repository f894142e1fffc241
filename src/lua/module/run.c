#include "lua/module/run.h"
#include "base/memory.h"
#include "base/stack.h"
#include <stdlib.h>
#include <unistd.h>

static void run_free(HostedRun *run) {
    if (run->scheduler) scheduler_free(run->scheduler);
    free(run);
}

static void finish_or_exit(void *scheduler) {
    RtError error;
    if (scheduler_finish(scheduler, &error)) return;
    fprintf(stderr, "rtlua: %s\n", error.message);
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void abandon_failed(void *scheduler) { scheduler_abandon(scheduler, "the script failed"); }
static void abandon_unfinished(void *scheduler) {
    scheduler_abandon(scheduler, "rt.finish() was not called");
}

static void end_with_process(int status, void *context) {
    HostedRun *run = context;
    if (getpid() != run->process) return; /* the script has forked */
    with_ample_stack(status == EXIT_SUCCESS ? finish_or_exit : abandon_failed, run->scheduler);
    run_free(run);
}

HostedRun *hosted_run_new(Name name, bool ends_with_process, RtError *error) {
    HostedRun *run = allocate(1, sizeof *run, error);
    if (!run) return NULL;
    *run = (HostedRun){
        {.name = run->name.text, .is_hosted = true, .checkpoint_seconds = USUAL_CHECKPOINT_SECONDS},
        .name = name};
    run->scheduler = scheduler_new(&run->options, error);
    if (!run->scheduler) {
        run_free(run);
        return NULL;
    }
    if (ends_with_process && on_exit(end_with_process, run) == 0) run->process = getpid();
    return run;
}

void hosted_run_close(HostedRun *run) {
    if (run->process) return;
    with_ample_stack(abandon_unfinished, run->scheduler);
    run_free(run);
}
