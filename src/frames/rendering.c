/* A call of render(): its frame is skipped, kept or traced. */
#include "base/clock.h"
#include "frames/resume.h"
#include "frames/stdout.h"
#include "frames/targets.h"
#include "frames/tiles.h"
#include <math.h>

static SequencePlace place_in_sequence(const Scheduler *scheduler, const Sequence *sequence) {
    if (is_plain_still(sequence) && scheduler->forecast.frames_to_follow < 0)
        return (SequencePlace){0};
    SequencePlace place = {.number = sequence->count, .pace = scheduler->pace};
    if (scheduler->forecast.frames_to_follow >= 0)
        place.last = place.number + scheduler->forecast.frames_to_follow;
    for (int number = place.number + 1; number <= place.last; number++)
        place.left += selection_takes(&scheduler->options->selection, number);
    return place;
}

/* The passes come first, so that a picture that is there has them. */
static bool write_files(const Plan *plan, const PassFiles *passes, RtImage *picture,
                        const TraceJob *job, const Record *record, RtError *error) {
    bool ok = pass_files_save(passes, picture, job->display, record, error);
    for (const Target *target = plan->targets; ok && target < plan->targets + plan->count; target++)
        ok = is_stdout(target->file.text) ||
             write_target(target, picture, job->display, record, error);
    return ok;
}

static bool has_stdout(const Plan *plan) {
    for (int i = 0; i < plan->count; i++)
        if (is_stdout(plan->targets[i].file.text)) return true;
    return false;
}

/* Standard output comes last and outside the hold, because a reader can block it for ever. */
static bool trace_and_write(Scheduler *scheduler, const Plan *plan, const PassFiles *passes,
                            const TraceJob *job, const Record *record, RtError *error) {
    Tracer *tracer = &scheduler->tracer;
    if (!tiles_prepare(tracer, job, error)) return false;

    interrupt_hold(scheduler->options->interrupt);
    bool prints = has_stdout(plan);
    bool ok = tracer_run(tracer, job, error) &&
              write_files(plan, passes, tracer->picture, job, record, error);
    if (ok && !prints) {
        leftovers_clear(&scheduler->leftovers, job->file);
        tracer_report(tracer);
    }
    interrupt_allow(scheduler->options->interrupt);
    if (!ok || !prints) return ok;
    if (!rt_image_print(tracer->picture, scheduler->image_stream, job->display, error))
        return false;
    tracer_report(tracer);
    return true;
}

static Name samples_text(const Scheduler *scheduler, const RtFrame *frame) {
    double samples = round(rt_renderer_samples(scheduler->tracer.renderer));
    return name_format("%.0f sample%s%s%s", samples, samples == 1 ? "" : "s",
                       samples < frame->samples ? " on average" : "",
                       frame->denoise ? ", denoised" : "");
}

static bool note_finished(Scheduler *scheduler, const Plan *plan, const TraceJob *job,
                          const Record *record, bool kept, RtError *error) {
    const RtFrame *frame = job->frame;
    RtRegion size = rt_frame_region(frame);
    tiles_clear(&scheduler->tracer, job);
    for (int i = 0; i < plan->count; i++) {
        const Target *target = &plan->targets[i];
        if (!note_made(scheduler, target, record, kept, error)) return false;
        if (!is_first_still(target)) continue;
        if (kept)
            progress_say(&scheduler->tracer.progress, "kept %s, which is up to date",
                         target->place.text);
        else
            progress_say(&scheduler->tracer.progress, "wrote %s (%dx%d, %s) in %s",
                         shown_name(target->place.text), size.width, size.height,
                         samples_text(scheduler, frame).text,
                         duration_text(clock_seconds() - job->called_at).text);
    }
    return true;
}

static void note_pace(Scheduler *scheduler, int frames_traced) {
    double seconds = clock_seconds() - scheduler->tracer.script_since;
    scheduler->pace += (seconds - scheduler->pace) / fmin(frames_traced, 16);
    scheduler->tracer.script_since = clock_seconds();
}

static Picture *make_tile(Scheduler *scheduler, const Plan *plan, const TraceJob *job,
                          RtError *error) {
    const Selection *selection = &scheduler->options->selection;
    if (!tiles_trace_one(&scheduler->tracer, job, selection->tile, selection->tiles, error))
        return NULL;
    for (int i = 0; i < plan->count; i++) plan->targets[i].sequence->tiled++;
    note_pace(scheduler, plan->lead->sequence->tiled);
    return picture_skipped(job->frame, error);
}

static Picture *keep_or_trace(Scheduler *scheduler, const Plan *plan, const PassFiles *passes,
                              const RenderRequest *request, const RtFrame *frame,
                              const Record *record, RtError *error) {
    stdout_release();
    const Sequence *sequence = plan->lead->sequence;
    const char *label =
        sequence->kind == OUTPUT_VIDEO ? sequence->output : shown_name(plan->lead->place.text);
    Name anchor = anchor_of(scheduler, plan->lead),
         partial = inputs_avoid(&scheduler->detours.inputs, partial_name(anchor.text).text);
    TraceJob job = {frame,
                    label,
                    place_in_sequence(scheduler, sequence),
                    request->called_at,
                    anchor.text,
                    partial.text,
                    &request->display};
    bool kept =
        scheduler->options->resume && resume_keeps(plan, passes, record, &scheduler->detours);
    if (!kept && plan->is_tiled) return make_tile(scheduler, plan, &job, error);
    if (!kept && !trace_and_write(scheduler, plan, passes, &job, record, error)) return NULL;
    replaced_written(&scheduler->detours.replaced);
    pass_files_clear_leftovers(passes, &scheduler->leftovers);
    if (!note_finished(scheduler, plan, &job, record, kept, error)) return NULL;
    if (kept) return picture_skipped(frame, error);
    note_pace(scheduler, sequence->traced);
    return picture_rendered(scheduler->tracer.picture, frame, record->frame, error);
}

static Picture *make_frame(Scheduler *scheduler, Plan *plan, const RenderRequest *request,
                           const RtFrame *frame, RtError *error) {
    Record record = record_of(frame, &request->display);
    for (int i = 0; i < plan->count; i++)
        if (!place_target(scheduler, &plan->targets[i], frame, &record, error)) return NULL;
    PassFiles passes = {0};
    Picture *picture =
        pass_files_plan(&passes, plan, &record, &scheduler->sequences, &scheduler->detours, error)
            ? keep_or_trace(scheduler, plan, &passes, request, frame, &record, error)
            : NULL;
    pass_files_free(&passes);
    return picture;
}

/* A picture that goes to no file. The image is the tracer's. */
static RtImage *trace_step(Scheduler *scheduler, const RtFrame *frame, double called_at,
                           RtError *error) {
    TraceJob job = {.frame = frame, .label = "rendering", .called_at = called_at};
    if (!tracer_prepare(&scheduler->tracer, &job, error)) return NULL;
    interrupt_hold(scheduler->options->interrupt);
    bool ok = tracer_run(&scheduler->tracer, &job, error);
    if (ok) tracer_report(&scheduler->tracer);
    interrupt_allow(scheduler->options->interrupt);
    scheduler->tracer.script_since = clock_seconds();
    return ok ? scheduler->tracer.picture : NULL;
}

Picture *scheduler_render(Scheduler *scheduler, const RenderRequest *request, RtError *error) {
    RtFrame frame;
    if (!request_frame(&frame, request, scheduler->options, error)) return NULL;
    if (request->is_step) {
        RtImage *image = trace_step(scheduler, &frame, request->called_at, error);
        return image ? picture_of_image(image, error) : NULL;
    }
    skip_watch_frame(&scheduler->skip_watch);
    Plan plan;
    if (!sequences_plan(&scheduler->sequences, &plan, request, &frame, scheduler->options,
                        scheduler->forecast, error))
        return NULL;
    frame.number = plan.lead->sequence->count;
    const Observer *observer = scheduler->options->observer;
    if (observer) {
        observer->on_frame(observer->context, &frame);
        return picture_skipped(&frame, error);
    }
    Picture *picture = plan.taken ? make_frame(scheduler, &plan, request, &frame, error)
                                  : picture_skipped(&frame, error);
    if (picture) picture->is_tiled = plan.is_tiled;
    if (picture) picture->frame.number = frame.number;
    scheduler->forecast = NO_FORECAST;
    return picture;
}

RtImage *scheduler_develop(Scheduler *scheduler, Picture *picture, RtError *error) {
    if (picture->image) return picture->image;
    RtImage *image = trace_step(scheduler, &picture->frame, clock_seconds(), error);
    if (image) picture->image = rt_image_retain(image);
    return image;
}
