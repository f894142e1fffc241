/* An image's :save, to a file or as the next frame of a sequence. */
#include "frames/targets.h"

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
