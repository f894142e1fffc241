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

static bool update_film(Sequence *sequence, Tracer *tracer, RtError *error) {
    if (!is_to_encode(sequence, tracer->options) ||
        sequence->video.encoded == sequence->video.length)
        return true;
    if (!film_encode(sequence, &tracer->progress, tracer->options->interrupt, error)) return false;
    sequence->video.encoded = sequence->video.length;
    return true;
}

bool encode_promised(Sequence *first, Tracer *tracer, RtError *error) {
    for (Sequence *sequence = first; sequence; sequence = sequence->next)
        if (sequence->count == sequence->video.promised && !update_film(sequence, tracer, error))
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

/* No frame goes until every film is whole, so that a failure costs no tracing. */
bool wrap_up(Sequence *first, Tracer *tracer, Leftovers *leftovers, double started,
             RtError *error) {
    const RunOptions *options = tracer->options;
    for (Sequence *sequence = first; sequence; sequence = sequence->next)
        if (!update_film(sequence, tracer, error)) return false;
    for (const Sequence *sequence = first; sequence; sequence = sequence->next) {
        if (is_to_encode(sequence, options)) {
            leftovers_clear(leftovers, sequence->output);
            film_remove_frames(sequence);
        }
        if (is_plain_still(sequence) && sequence->traced + sequence->kept > 0)
            rt_image_drop_hidden_note(sequence->output);
        sum_up(sequence, tracer, duration_text(clock_seconds() - started));
    }
    return true;
}
