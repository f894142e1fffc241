#include "frames/wrap_up.h"
#include "base/clock.h"
#include "frames/stale_frames.h"
#include "frames/videos.h"

static bool is_cut_short(const Sequence *sequence) {
    return sequence->count < sequence->video.promised ||
           sequence->traced + sequence->kept < sequence->count;
}

static bool is_to_encode(const Sequence *sequence, const RunOptions *options) {
    return video_length(sequence) > 0 && !selection_is_part(&options->selection) &&
           !(options->is_hosted && is_cut_short(sequence));
}

static bool update_video(Sequence *sequence, bool keeps_old, Detours *detours, RtError *error) {
    return !is_to_encode(sequence, detours->options) ||
           sequence->video.encoded == video_length(sequence) ||
           video_encode(sequence, keeps_old, detours, error);
}

bool encode_promised(Sequence *first, Detours *detours, RtError *error) {
    for (Sequence *sequence = first; sequence; sequence = sequence->next)
        if (sequence->count == sequence->video.promised &&
            !update_video(sequence, true, detours, error))
            return false;
    return true;
}

static void sum_up(const Sequence *sequence, const RunOptions *options, Progress *progress,
                   Duration taken) {
    int made = sequence->traced + sequence->kept;
    if (sequence->tiled)
        progress_say(
            progress,
            "made tile %d/%d of %s in %s; once all are there, a run with --resume joins them",
            options->selection.tile, options->selection.tiles, shown_name(sequence->output),
            taken.text);
    if (sequence->count == 0 || (sequence->tiled && made == 0)) return;
    if (sequence->kind == OUTPUT_STILL && made == 1) return; /* it has had its line */
    Name tally = made == sequence->count ? name_format("%d frame%s", made, made == 1 ? "" : "s")
                                         : name_format("%d of %d frames", made, sequence->count);
    if (sequence->kept) tally = name_format("%s, %d kept from before", tally.text, sequence->kept);
    if (made == 0)
        progress_say(progress, "no frame of %s was chosen: it has %d", shown_name(sequence->output),
                     sequence->count);
    else if (is_to_encode(sequence, options))
        progress_say(progress, "wrote %s (%dx%d, %s) in %s", sequence->video.file,
                     sequence->video.width, sequence->video.height, tally.text, taken.text);
    else if (sequence->kind == OUTPUT_VIDEO)
        progress_say(
            progress, "wrote %s/ (%s) in %s; once all are there, a run with --resume makes %s",
            frames_folder(sequence->output).text, tally.text, taken.text, sequence->output);
    else
        progress_say(progress, "wrote %s%s (%s) in %s", sequence->output,
                     sequence->kind == OUTPUT_STILL ? " and its like" : "", tally.text, taken.text);
}

static void drop_note(const Sequence *sequence) {
    if (is_plain_still(sequence) && sequence->traced + sequence->kept > 0)
        rt_image_drop_hidden_note(sequence->output);
}

static void clear_up_video(Sequence *sequence, Detours *detours, Leftovers *leftovers) {
    bool is_draft = video_is_draft(sequence);
    leftovers_clear(leftovers, sequence->output);
    leftovers_clear(leftovers, sequence->video.file);
    video_drop_old(sequence);
    size_t left = store_remove(&sequence->video.store, &detours->inputs,
                               detours->options->resume && !is_draft);
    if (left)
        progress_say(
            detours->progress,
            "%s/ still holds %zu frame%s of another run: delete it unless that is to go on",
            frames_folder(sequence->output).text, left, left == 1 ? "" : "s");
}

/* No frame goes until every video is whole, so that a failure costs no tracing. */
bool wrap_up(const Sequences *sequences, Detours *detours, Leftovers *leftovers, double started,
             RtError *error) {
    if (!detours_settle(detours, error)) return false;
    for (Sequence *sequence = sequences->first; sequence; sequence = sequence->next)
        if (!update_video(sequence, false, detours, error)) return false;
    for (Sequence *sequence = sequences->first; sequence; sequence = sequence->next) {
        drop_note(sequence);
        if (is_to_encode(sequence, detours->options)) clear_up_video(sequence, detours, leftovers);
        sum_up(sequence, detours->options, detours->progress,
               duration_text(clock_seconds() - started));
        stale_frames_report(sequences, sequence, detours->progress);
    }
    return true;
}

void leave_videos(const Sequence *first, Progress *progress, const char *reason) {
    for (const Sequence *sequence = first; sequence; sequence = sequence->next) {
        drop_note(sequence);
        if (video_length(sequence) == 0) continue;
        Name old = name_format(", and the earlier video is kept as %s",
                               old_video_name(sequence->output, sequence->video.old_copy).text);
        progress_say(progress, "%s %s, as %s: its frames stay in %s/%s", sequence->output,
                     sequence->video.encoded ? "may lack its end" : "was not written", reason,
                     frames_folder(sequence->output).text,
                     sequence->video.old_copy ? old.text : "");
    }
}
