#include "frames/tracer.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "frames/names.h"

/* How long the renderer runs between two looks at it. */
#define SLICE_SECONDS 0.1

bool tracer_open(Tracer *tracer, const RunOptions *options, RtError *error) {
    *tracer = (Tracer){.options = options,
                       .renderer = rt_renderer_new(options->threads, error),
                       .progress = progress_new(options->quiet),
                       .stats.path = options->stats,
                       .script_since = clock_seconds()};
    return tracer->renderer && stats_possible(&tracer->stats, error);
}

void tracer_close(Tracer *tracer) {
    stats_close(&tracer->stats);
    rt_image_release(tracer->picture);
    rt_renderer_free(tracer->renderer);
}

static void take_up_checkpoint(Tracer *tracer, const char *file) {
    Name checkpoint = checkpoint_name(file);
    RtError why_not;
    if (access(checkpoint.text, F_OK) != 0) return;
    if (!tracer->options->resume)
        progress_say(&tracer->progress,
                     "%s: starting afresh (--resume would go on from its checkpoint)", file);
    else if (rt_renderer_restore(tracer->renderer, checkpoint.text, &why_not))
        progress_say(&tracer->progress, "%s: going on from %d%%", file,
                     (int)(100 * rt_renderer_progress(tracer->renderer)));
    else
        progress_say(&tracer->progress, "%s: starting afresh, without its checkpoint: %s", file,
                     why_not.message);
}

bool tracer_prepare(Tracer *tracer, const TraceJob *job, RtError *error) {
    rt_image_release(tracer->picture);
    tracer->picture = NULL;
    tracer->is_joined = false;
    if (!rt_renderer_start(tracer->renderer, job->frame, error) ||
        !stats_open(&tracer->stats, error))
        return false;
    if (job->file) take_up_checkpoint(tracer, job->file);
    return true;
}

/* A checkpoint that cannot be written is no reason to throw away the work in memory. */
static bool save_checkpoint(Tracer *tracer, const char *file) {
    RtError error;
    if (tracer->is_joined || rt_renderer_save(tracer->renderer, checkpoint_name(file).text, &error))
        return true;
    progress_end(&tracer->progress);
    fprintf(stderr, "rtlua: no checkpoint: %s\n", error.message);
    return false;
}

typedef struct {
    Tracer *tracer;
    const TraceJob *job;
    bool has_checkpoint, has_picture;
} Rescue;

static bool save_partial(Tracer *tracer, const TraceJob *job) {
    RtError error;
    RtImage *picture = rt_renderer_picture(tracer->renderer, &error);
    bool ok = picture && rt_image_save(picture, job->partial, job->display, &error);
    rt_image_release(picture);
    return ok;
}

static bool rescue_part(void *context, size_t part, int worker) {
    (void)worker;
    Rescue *rescue = context;
    if (part == 0)
        rescue->has_checkpoint = save_checkpoint(rescue->tracer, rescue->job->file);
    else
        rescue->has_picture = save_partial(rescue->tracer, rescue->job);
    return true;
}

/* The two files are written at once, because the user is waiting. */
static bool keep_unfinished(Tracer *tracer, const TraceJob *job, RtError *error) {
    progress_end(&tracer->progress);
    Rescue rescue = {.tracer = tracer, .job = job};
    if (job->file) parallel_for(2, job->partial ? 2 : 1, rescue_part, &rescue);
    if (rescue.has_picture)
        progress_say(&tracer->progress, "stopped at %d%%: the picture so far is %s%s",
                     (int)(100 * rt_renderer_progress(tracer->renderer)), job->partial,
                     rescue.has_checkpoint ? ", and --resume goes on from there" : "");
    else if (rescue.has_checkpoint)
        progress_say(&tracer->progress, "%s: stopped at %d%%, and --resume goes on from there",
                     job->label, (int)(100 * rt_renderer_progress(tracer->renderer)));
    return FAIL(error, "interrupted");
}

/* Once a run, because an animation may fade to black on purpose. A region may just be a dark one.
 */
static void explain_black(Tracer *tracer, const TraceJob *job) {
    const char *cause = tracer->has_explained ? NULL : rt_renderer_why_black(tracer->renderer);
    if (!cause) return;
    progress_warn(&tracer->progress, "%s is black, because %s", job->label, cause);
    tracer->has_explained = true;
}

static bool is_uninterrupted(void *interrupt) { return !interrupt_requested(interrupt); }

/* If denoising stops or fails, a checkpoint keeps the tracing. */
static bool develop(Tracer *tracer, const TraceJob *job, RtError *error) {
    Interrupt *interrupt = tracer->options->interrupt;
    tracer->picture =
        job->frame->denoise
            ? rt_renderer_denoise(tracer->renderer, (RtWatcher){is_uninterrupted, interrupt}, error)
            : rt_renderer_picture(tracer->renderer, error);
    progress_end(&tracer->progress);
    if (!tracer->picture)
        keep_unfinished(tracer, job, interrupt_requested(interrupt) ? error : &(RtError){{0}});
    return tracer->picture != NULL;
}

static bool trace(Tracer *tracer, const TraceJob *job, RtError *error) {
    RtRenderer *renderer = tracer->renderer;
    double started = clock_seconds(), saved = started,
           interval = tracer->options->checkpoint_seconds;
    progress_start(&tracer->progress, job->label, job->sequence, rt_renderer_progress(renderer));
    while (!rt_renderer_run(renderer, fmin(SLICE_SECONDS, interval))) {
        if (interrupt_requested(tracer->options->interrupt))
            return keep_unfinished(tracer, job, error);
        progress_update(&tracer->progress, rt_renderer_progress(renderer));
        if (!job->file || clock_seconds() - saved < interval) continue;
        save_checkpoint(tracer, job->file);
        saved = clock_seconds();
    }
    tracer->frame_stats = (FrameStats){.script_seconds = job->called_at - tracer->script_since,
                                       .build_seconds = started - job->called_at,
                                       .trace_seconds = clock_seconds() - started,
                                       .counts = rt_renderer_counts(renderer)};
    return true;
}

bool tracer_run(Tracer *tracer, const TraceJob *job, RtError *error) {
    if (!trace(tracer, job, error)) return false;
    double traced = clock_seconds();
    if (!develop(tracer, job, error)) return false;
    if (job->frame->denoise) tracer->frame_stats.denoise_seconds = clock_seconds() - traced;
    if (job->file && !job->frame->region.width) explain_black(tracer, job);
    tracer->writing_since = job->file ? clock_seconds() : HUGE_VAL;
    return true;
}

bool tracer_run_tile(Tracer *tracer, const TraceJob *job, RtError *error) {
    if (!trace(tracer, job, error)) return false;
    progress_end(&tracer->progress);
    tracer->writing_since = clock_seconds();
    if (!rt_renderer_save(tracer->renderer, job->file, error)) return false;
    tracer_report(tracer);
    return true;
}

void tracer_report(Tracer *tracer) {
    tracer->frame_stats.write_seconds = fmax(clock_seconds() - tracer->writing_since, 0);
    stats_write(&tracer->stats, &tracer->frame_stats);
}
