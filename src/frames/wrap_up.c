#include "frames/wrap_up.h"
#include "base/clock.h"
#include "frames/films.h"

static bool is_cut_short(const Sequence *sequence) {
    return sequence->count < sequence->video.promised ||
           sequence->traced + sequence->kept < sequence->count;
}

static bool is_to_encode(const Sequence *sequence, const RunOptions *options) {
    return sequence->video.length > 0 && !selection_is_part(&options->selection) &&
           !(options->is_hosted && is_cut_short(sequence));
}

static bool update_film(Sequence *sequence, bool keeps_old, Tracer *tracer, RtError *error) {
    if (!is_to_encode(sequence, tracer->options) ||
        sequence->video.encoded == sequence->video.length)
        return true;
    bool replaces_old = sequence->video.encoded == 0;
    if (replaces_old && keeps_old && !film_copy_old(sequence, error)) return false;
    if (!film_encode(sequence, &tracer->progress, tracer->options->interrupt, error)) {
        if (replaces_old) film_drop_old(sequence); /* it is still in its place */
        return false;
    }
    sequence->video.encoded = sequence->video.length;
    return true;
}

bool encode_promised(Sequence *first, Tracer *tracer, RtError *error) {
    for (Sequence *sequence = first; sequence; sequence = sequence->next)
        if (sequence->count == sequence->video.promised &&
            !update_film(sequence, true, tracer, error))
            return false;
    return true;
}

static void sum_up(const Sequence *sequence, Tracer *tracer, Duration taken) {
    Progress *progress = &tracer->progress;
    int made = sequence->traced + sequence->kept;
    if (sequence->kind == OUTPUT_STILL && made == 1) return; /* it has had its line */
    Name tally = made == sequence->count ? name_format("%d frame%s", made, made == 1 ? "" : "s")
                                         : name_format("%d of %d frames", made, sequence->count);
    if (sequence->kept) tally = name_format("%s, %d kept from before", tally.text, sequence->kept);
    if (made == 0)
        progress_say(progress, "no frame of %s was chosen: it has %d", shown_name(sequence->output),
                     sequence->count);
    else if (is_to_encode(sequence, tracer->options))
        progress_say(progress, "wrote %s (%dx%d, %s) in %s", sequence->output,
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

static void clear_up(Sequence *sequence, const RunOptions *options, Leftovers *leftovers) {
    drop_note(sequence);
    if (is_to_encode(sequence, options)) {
        leftovers_clear(leftovers, sequence->output);
        film_remove_frames(sequence);
        film_drop_old(sequence);
    }
}

/* No frame goes until every film is whole, so that a failure costs no tracing. */
bool wrap_up(Sequence *first, Tracer *tracer, Leftovers *leftovers, double started,
             RtError *error) {
    for (Sequence *sequence = first; sequence; sequence = sequence->next)
        if (!update_film(sequence, false, tracer, error)) return false;
    for (Sequence *sequence = first; sequence; sequence = sequence->next) {
        clear_up(sequence, tracer->options, leftovers);
        sum_up(sequence, tracer, duration_text(clock_seconds() - started));
    }
    return true;
}

void leave_films(const Sequence *first, Progress *progress, const char *reason) {
    for (const Sequence *sequence = first; sequence; sequence = sequence->next) {
        drop_note(sequence);
        if (sequence->video.length == 0) continue;
        Name old = name_format(", and the earlier film is kept as %s",
                               old_film_name(sequence->output, sequence->video.old_copy).text);
        progress_say(progress, "%s %s, as %s: its frames stay in %s/%s", sequence->output,
                     sequence->video.encoded ? "may lack its end" : "was not written", reason,
                     frames_folder(sequence->output).text,
                     sequence->video.old_copy ? old.text : "");
    }
}
