/* A run's start and end, and the files that its script uses. */
#include "base/clock.h"
#include "base/memory.h"
#include "frames/stdout.h"
#include "frames/targets.h"
#include "frames/videos.h"
#include "frames/wrap_up.h"
#include <stdlib.h>

Scheduler *scheduler_new(const RunOptions *options, RtError *error) {
    Scheduler *scheduler = allocate(1, sizeof *scheduler, error);
    if (!scheduler) return NULL;
    *scheduler =
        (Scheduler){.options = options, .started = clock_seconds(), .forecast = NO_FORECAST};
    scheduler->detours = (Detours){.options = options, .progress = &scheduler->tracer.progress};
    scheduler->leftovers.inputs = &scheduler->detours.inputs;
    if (tracer_open(&scheduler->tracer, options, error) &&
        (!is_stdout(options->output) || claim_stdout(scheduler, error)))
        return scheduler;
    scheduler_free(scheduler);
    return NULL;
}

void scheduler_free(Scheduler *scheduler) {
    if (!scheduler) return;
    if (scheduler->image_stream && !scheduler->options->is_hosted) fclose(scheduler->image_stream);
    detours_free(&scheduler->detours);
    tracer_close(&scheduler->tracer);
    sequences_free(&scheduler->sequences);
    leftovers_free(&scheduler->leftovers);
    free(scheduler);
}

const RunOptions *scheduler_options(const Scheduler *scheduler) { return scheduler->options; }
void scheduler_expect(Scheduler *scheduler, Forecast forecast) { scheduler->forecast = forecast; }

bool scheduler_note_file(Scheduler *scheduler, const char *path, FileUse use, RtError *error) {
    const Observer *observer = scheduler->options->observer;
    if (observer) {
        if (use != FILE_FOUND_ELSEWHERE) observer->on_file(observer->context, path, use);
        return true;
    }
    Detours *detours = &scheduler->detours;
    detours->inputs.has_model |= use == FILE_WAS_READ;
    if (use == FILE_TO_WRITE) return detours_note_write(detours, path, error);
    if (use == FILE_FOUND_ELSEWHERE || (use == FILE_WAS_READ && !file_exists(path)))
        return inputs_reserve(&detours->inputs, path, error);
    return detours_note_read(detours, path, error);
}

bool scheduler_note_command(Scheduler *scheduler, const char *command, RtError *error) {
    return detours_note_command(&scheduler->detours, command, error);
}

bool scheduler_end_animation(Scheduler *scheduler, RtError *error) {
    return !scheduler->options->is_hosted ||
           encode_promised(scheduler->sequences.first, &scheduler->detours, error);
}

bool scheduler_finish(Scheduler *scheduler, RtError *error) {
    const RunOptions *options = scheduler->options;
    if (options->observer) options->observer->on_end(options->observer->context);
    stdout_release();
    if (options->output && !scheduler->sequences.replaced && !options->has_prompt)
        return FAIL(error, "-o %s was not used: %s", options->output,
                    scheduler->has_saved
                        ? "it replaces the output of render(), and this script writes only with "
                          ":save(). Change the name in that call, where \"-\" is standard output"
                        : "the script rendered no frame");
    if (!selection_is_part(&options->selection) && !skip_watch_end(&scheduler->skip_watch, error))
        return false;
    interrupt_hold(options->interrupt);
    bool ok = wrap_up(&scheduler->sequences, &scheduler->detours, &scheduler->leftovers,
                      scheduler->started, error);
    interrupt_allow(options->interrupt);
    return ok && stats_check(&scheduler->tracer.stats, error);
}

void scheduler_abandon(Scheduler *scheduler, const char *reason) {
    leave_videos(scheduler->sequences.first, &scheduler->tracer.progress, reason);
}

void scheduler_restart(Scheduler *scheduler) {
    sequences_free(&scheduler->sequences);
    leftovers_free(&scheduler->leftovers);
    scheduler->sequences = (Sequences){0};
    scheduler->leftovers = (Leftovers){.inputs = &scheduler->detours.inputs};
    detours_leave(&scheduler->detours);
    scheduler->forecast = NO_FORECAST;
    scheduler->skip_watch = (SkipWatch){0};
    scheduler->pace = 0;
    scheduler->started = scheduler->tracer.script_since = clock_seconds();
    scheduler->tracer.has_explained = false;
}

int scheduler_frames_on_disk(const Scheduler *scheduler) {
    int most = 0;
    for (const Sequence *sequence = scheduler->sequences.first; sequence; sequence = sequence->next)
        if (sequence->count > 1 && sequence->traced + sequence->kept > most)
            most = sequence->traced + sequence->kept;
    return most > 1 ? most : 0;
}
