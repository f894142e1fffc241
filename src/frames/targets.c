#include "frames/targets.h"
#include "frames/first_frame.h"
#include "frames/stdout.h"
#include "frames/videos.h"
#include <string.h>

bool claim_stdout(Scheduler *scheduler, RtError *error) {
    if (!scheduler->image_stream)
        scheduler->image_stream = scheduler->options->is_hosted ? stdout : stdout_take(error);
    return scheduler->image_stream != NULL;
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

bool place_target(Scheduler *scheduler, Target *target, const RtFrame *frame, const Record *record,
                  RtError *error) {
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

Name anchor_of(const Scheduler *scheduler, const Target *target) {
    return is_stdout(target->file.text) ? name_format("%s.stdout", scheduler->options->name)
                                        : target->file;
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

bool write_target(const Target *target, RtImage *picture, const RtDisplay *display,
                  const Record *record, RtError *error) {
    RtImage *image = target->is_flattened ? made_opaque(picture, display->threads, error)
                                          : rt_image_retain(picture);
    bool ok = image && record_save(record, image, target->place.text, display, error);
    rt_image_release(image);
    return ok;
}

bool note_made(Scheduler *scheduler, const Target *target, const Record *record, bool kept,
               RtError *error) {
    ++*tally_of(target->sequence, kept);
    leftovers_clear(&scheduler->leftovers, anchor_of(scheduler, target).text);
    if (strcmp(target->place.text, target->file.text) != 0)
        leftovers_clear(&scheduler->leftovers, target->place.text);
    if (target->sequence->kind == OUTPUT_VIDEO)
        store_publish(&target->sequence->video.store, target->place.text);
    return first_frame_note(target, record, kept, error);
}

bool is_first_still(const Target *target) {
    const Sequence *sequence = target->sequence;
    return sequence->kind == OUTPUT_STILL && sequence->traced + sequence->kept == 1;
}
