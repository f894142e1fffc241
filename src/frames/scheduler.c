#include "frames/scheduler.h"
#include "base/clock.h"
#include "base/memory.h"
#include "frames/first_frame.h"
#include "frames/resume.h"
#include "frames/skip_watch.h"
#include "frames/stdout.h"
#include "frames/tiles.h"
#include "frames/videos.h"
#include "frames/wrap_up.h"
#include <stdlib.h>

struct Scheduler {
    const RunOptions *options;
    Tracer tracer;
    Sequences sequences;
    Detours detours;
    Leftovers leftovers;
    FILE *image_stream; /* standard output, once an image has claimed it */
    double started;
    bool has_saved;
    SkipWatch skip_watch;
    Forecast forecast;
    double pace; /* the seconds that recent frames took, the script's share included */
};

static bool claim_stdout(Scheduler *scheduler, RtError *error) {
    if (!scheduler->image_stream)
        scheduler->image_stream = scheduler->options->is_hosted ? stdout : stdout_take(error);
    return scheduler->image_stream != NULL;
}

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

static bool place_video_frame(Scheduler *scheduler, Target *target, const Record *record,
                              RtError *error) {
    Sequence *sequence = target->sequence;
    const Selection *selection = &scheduler->options->selection;
    if (sequence->traced + sequence->kept == 0 && !selection_is_part(selection) &&
        !rt_video_can_save(video_file(sequence, selection->every > 1, &scheduler->detours).text,
                           error))
        return false;
    target->place = store_place(&sequence->video.store, record);
    return rt_image_can_save(target->file.text, error);
}

/* Chooses where it is written, and finds out now what would otherwise fail after the trace. */
static bool place_target(Scheduler *scheduler, Target *target, const RtFrame *frame,
                         const Record *record, RtError *error) {
    const Sequence *sequence = target->sequence;
    RtRegion size = rt_frame_region(frame);
    if (!is_stdout(target->file.text) &&
        !rt_image_fits(target->file.text, size.width, size.height, error))
        return false;
    if (sequence->kind == OUTPUT_VIDEO) return place_video_frame(scheduler, target, record, error);
    if (!detours_place(&scheduler->detours, target->file.text, sequence->naming, record,
                       &target->place, error))
        return false;
    return is_stdout(target->file.text) ? claim_stdout(scheduler, error)
                                        : rt_image_can_save(target->place.text, error);
}

/* The file that a target's checkpoint is named after. */
static Name anchor_of(const Scheduler *scheduler, const Target *target) {
    return is_stdout(target->file.text) ? name_format("%s.stdout", scheduler->options->name)
                                        : target->file;
}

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

/* One that has no background of its own gets black. ffmpeg cannot make a GIF of frames of which
 * only some have alpha. */
static RtImage *made_opaque(const RtImage *picture, int threads, RtError *error) {
    RtImage *flat = rt_image_flatten(picture, error);
    if (flat != picture) return flat;
    rt_image_release(flat);
    RtImage *black = rt_image_new(rt_image_width(picture), rt_image_height(picture), error);
    flat = black ? rt_image_over(picture, black, 0, 0, threads, error) : NULL;
    rt_image_release(black);
    return flat;
}

static bool write_target(const Target *target, RtImage *picture, const RtDisplay *display,
                         const Record *record, RtError *error) {
    RtImage *image = target->is_flattened ? made_opaque(picture, display->threads, error)
                                          : rt_image_retain(picture);
    bool ok = image && record_save(record, image, target->place.text, display, error);
    rt_image_release(image);
    return ok;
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

static bool note_made(Scheduler *scheduler, const Target *target, const Record *record, bool kept,
                      RtError *error) {
    ++*tally_of(target->sequence, kept);
    leftovers_clear(&scheduler->leftovers, anchor_of(scheduler, target).text);
    if (strcmp(target->place.text, target->file.text) != 0)
        leftovers_clear(&scheduler->leftovers, target->place.text);
    if (target->sequence->kind == OUTPUT_VIDEO)
        store_publish(&target->sequence->video.store, target->place.text);
    return first_frame_note(target, record, kept, error);
}

/* Any other is summed up with its sequence. */
static bool is_first_still(const Target *target) {
    const Sequence *sequence = target->sequence;
    return sequence->kind == OUTPUT_STILL && sequence->traced + sequence->kept == 1;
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

static bool save_file(Scheduler *scheduler, const RtImage *image, const char *path,
                      const RtDisplay *display, RtError *error) {
    interrupt_hold(scheduler->options->interrupt);
    bool ok = detours_note_write(&scheduler->detours, path, error) &&
              rt_image_save(image, path, display, error);
    /* Every shard runs the whole script, so a temporary of this file may be another's live one. */
    if (ok && !selection_is_part(&scheduler->options->selection))
        leftovers_clear(&scheduler->leftovers, path);
    interrupt_allow(scheduler->options->interrupt);
    return ok;
}

static void say_saved(Scheduler *scheduler, const Picture *picture, const char *path) {
    RtRegion size = rt_frame_region(&picture->frame);
    progress_say(&scheduler->tracer.progress, "wrote %s (%dx%d)", shown_name(path), size.width,
                 size.height);
}

/* A worker has only a tile of a frame, and leaves the whole to the run that joins them. */
static bool is_left_to_join(const Picture *picture) { return picture->is_tiled && !picture->image; }

static bool save_still(Scheduler *scheduler, Picture *picture, const char *path,
                       const RtDisplay *display, RtError *error) {
    if (is_left_to_join(picture)) return true;
    const RtImage *image = scheduler_develop(scheduler, picture, error);
    if (!image) return false;
    bool ok = is_stdout(path) ? claim_stdout(scheduler, error) &&
                                    rt_image_print(image, scheduler->image_stream, display, error)
                              : save_file(scheduler, image, path, display, error);
    if (ok) say_saved(scheduler, picture, path);
    return ok;
}

static bool write_saved(Scheduler *scheduler, Picture *picture, const Target *target,
                        const RtDisplay *display, const Record *record, RtError *error) {
    RtImage *image = scheduler_develop(scheduler, picture, error);
    if (!image) return false;
    interrupt_hold(scheduler->options->interrupt);
    bool ok = (target->sequence->kind != OUTPUT_STILL ||
               detours_note_write(&scheduler->detours, target->place.text, error)) &&
              write_target(target, image, display, record, error);
    interrupt_allow(scheduler->options->interrupt);
    return ok;
}

/* A file is kept only where that spares a trace. */
static bool make_saved(Scheduler *scheduler, Picture *picture, Target *target,
                       const RtDisplay *display, RtError *error) {
    Record record =
        record_of_fingerprint(picture_fingerprint(picture), picture->frame.passes, display);
    if (!place_target(scheduler, target, &picture->frame, &record, error)) return false;
    bool kept = !picture->image && scheduler->options->resume &&
                record_matches(&record, target->place.text, &(RtError){{0}});
    if ((!kept && !write_saved(scheduler, picture, target, display, &record, error)) ||
        !note_made(scheduler, target, &record, kept, error))
        return false;
    if (!kept && is_first_still(target)) say_saved(scheduler, picture, target->place.text);
    return true;
}

/* A WebP still comes this way too, as it may start a video. Like any still, every shard saves it.
 */
static bool save_frame(Scheduler *scheduler, Picture *picture, const RenderRequest *request,
                       RtError *error) {
    RtFrame frame = picture->frame;
    frame.transparent = picture_has_alpha(picture);
    Plan plan;
    if (!sequences_plan(&scheduler->sequences, &plan, request, &frame, scheduler->options,
                        NO_FORECAST, error))
        return false;
    Target *target = &plan.targets[0];
    OutputKind kind = target->sequence->kind;
    if (kind != OUTPUT_STILL &&
        !skip_watch_save(&scheduler->skip_watch, kind == OUTPUT_VIDEO, error))
        return false;
    bool is_taken = kind == OUTPUT_STILL || (plan.taken && !plan.is_tiled);
    if (is_taken && !is_left_to_join(picture))
        return make_saved(scheduler, picture, target, &request->display, error);
    if (plan.is_tiled || is_taken) target->sequence->tiled++;
    return true;
}

void scheduler_note_test(Scheduler *scheduler, const Picture *picture) {
    skip_watch_test(&scheduler->skip_watch, picture->skipped);
}

bool scheduler_save(Scheduler *scheduler, Picture *picture, const char *path,
                    const RtDisplay *display, double fps, RtError *error) {
    scheduler->has_saved = true;
    if (output_kind(path) == OUTPUT_STILL && !may_be_video(path))
        return save_still(scheduler, picture, path, display, error);
    RenderRequest request = {
        .display = *display, .fps = fps, .outputs = {path}, .output_count = 1, .is_saved = true};
    return save_frame(scheduler, picture, &request, error);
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
