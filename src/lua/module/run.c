#include "lua/module/run.h"
#include "base/memory.h"
#include <stdlib.h>
#include <unistd.h>

static void run_free(HostedRun *run) {
    if (run->director) director_free(run->director);
    free(run);
}

static void end_with_process(int status, void *context) {
    HostedRun *run = context;
    if (getpid() != run->process) return; /* the script has forked */
    RtError error;
    if (status != EXIT_SUCCESS) {
        director_abandon(run->director, "the script failed");
    } else if (!director_finish(run->director, &error)) {
        fprintf(stderr, "rtlua: %s\n", error.message);
        fflush(NULL);
        _exit(EXIT_FAILURE);
    }
    run_free(run);
}

HostedRun *hosted_run_new(Name name, bool ends_with_process, RtError *error) {
    HostedRun *run = allocate(1, sizeof *run, error);
    if (!run) return NULL;
    *run = (HostedRun){
        {.name = run->name.text, .is_hosted = true, .checkpoint_seconds = USUAL_CHECKPOINT_SECONDS},
        .name = name};
    run->director = director_new(&run->options, error);
    if (!run->director) {
        run_free(run);
        return NULL;
    }
    if (ends_with_process && on_exit(end_with_process, run) == 0) run->process = getpid();
    return run;
}

void hosted_run_close(HostedRun *run) {
    if (run->process) return;
    director_abandon(run->director, "rt.finish() was not called");
    run_free(run);
}
