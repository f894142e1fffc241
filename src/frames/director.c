#include "frames/director.h"
#include "base/clock.h"
#include "base/memory.h"
#include "frames/films.h"
#include "frames/resume.h"
#include "frames/stdout.h"
#include "frames/tracer.h"
#include "frames/wrap_up.h"
#include <stdlib.h>

struct Director {
    const RunOptions *options;
    Tracer tracer;
    Sequences sequences;
    Detours detours;
    Leftovers leftovers;
    FILE *image_stream; /* standard output, once an image has claimed it */
    double started;
    bool has_saved;
    Forecast forecast;
    double pace; /* the seconds that recent frames took, the script's share included */
};

static bool claim_stdout(Director *director, RtError *error) {
    if (!director->image_stream)
        director->image_stream = director->options->is_hosted ? stdout : stdout_take(error);
    return director->image_stream != NULL;
}

Director *director_new(const RunOptions *options, RtError *error) {
    Director *director = allocate(1, sizeof *director, error);
    if (!director) return NULL;
    *director = (Director){.options = options, .started = clock_seconds(), .forecast = NO_FORECAST};
    director->detours = (Detours){.options = options, .progress = &director->tracer.progress};
    director->leftovers.inputs = &director->detours.inputs;
    if (tracer_open(&director->tracer, options, error) &&
        (!is_stdout(options->output) || claim_stdout(director, error)))
        return director;
    director_free(director);
    return NULL;
}

void director_free(Director *director) {
    if (!director) return;
    if (director->image_stream && !director->options->is_hosted) fclose(director->image_stream);
    detours_free(&director->detours);
    tracer_close(&director->tracer);
    sequences_free(&director->sequences);
    leftovers_free(&director->leftovers);
    free(director);
}

const RunOptions *director_options(const Director *director) { return director->options; }
void director_expect(Director *director, Forecast forecast) { director->forecast = forecast; }

bool director_note_file(Director *director, const char *path, FileUse use, RtError *error) {
    const Audience *audience = director->options->audience;
    if (audience) {
        if (use != FILE_FOUND_ELSEWHERE) audience->on_file(audience->context, path, use);
        return true;
    }
    Detours *detours = &director->detours;
    detours->inputs.has_model |= use == FILE_WAS_READ;
    if (use == FILE_TO_WRITE) return detours_note_write(detours, path, error);
    if (use == FILE_FOUND_ELSEWHERE || (use == FILE_WAS_READ && !file_exists(path)))
        return inputs_reserve(&detours->inputs, path, error);
    return detours_note_read(detours, path, error);
}

bool director_note_command(Director *director, const char *command, RtError *error) {
    return detours_note_command(&director->detours, command, error);
}

static bool place_video_frame(Director *director, Target *target, const Record *record,
                              RtError *error) {
    Sequence *sequence = target->sequence;
    const Selection *selection = &director->options->selection;
    if (sequence->traced + sequence->kept == 0 && !selection_is_part(selection) &&
        !rt_video_can_save(film_file(sequence, selection->every > 1, &director->detours).text,
                           error))
        return false;
    target->place = store_place(&sequence->video.store, record);
    return rt_image_can_save(target->file.text, error);
}

/* Chooses where it is written, and finds out now what would otherwise fail after the trace. */
static bool place_target(Director *director, Target *target, const Record *record, RtError *error) {
    const Sequence *sequence = target->sequence;
    if (sequence->kind == OUTPUT_VIDEO) return place_video_frame(director, target, record, error);
    if (!detours_place(&director->detours, target->file.text, sequence->naming, record,
                       &target->place, error))
        return false;
    return is_stdout(target->file.text) ? claim_stdout(director, error)
                                        : rt_image_can_save(target->place.text, error);
}

/* The file that a target's checkpoint is named after. */
static Name anchor_of(const Director *director, const Target *target) {
    return is_stdout(target->file.text) ? name_format("%s.stdout", director->options->name)
                                        : target->file;
}

static FilmPlace place_in_film(const Director *director, const Sequence *sequence) {
    if (is_plain_still(sequence) && director->forecast.frames_to_follow < 0) return (FilmPlace){0};
    FilmPlace place = {.number = sequence->count, .pace = director->pace};
    if (director->forecast.frames_to_follow >= 0)
        place.last = place.number + director->forecast.frames_to_follow;
    for (int number = place.number + 1; number <= place.last; number++)
        place.left += selection_takes(&director->options->selection, number);
    return place;
}

static bool write_target(const Target *target, RtImage *picture, const Take *take,
                         const Record *record, RtError *error) {
    RtImage *image =
        target->is_flattened ? rt_image_flatten(picture, error) : rt_image_retain(picture);
    bool ok = image && record_save(record, image, target->place.text, take->display, error);
    rt_image_release(image);
    return ok;
}

/* The passes come first, so that a picture that is there has them. Standard output comes last and
 * outside the hold, because a reader can block it for ever. */
static bool trace_and_write(Director *director, const Plan *plan, const PassFiles *passes,
                            const Take *take, const Record *record, RtError *error) {
    Tracer *tracer = &director->tracer;
    if (!tracer_prepare(tracer, take, error)) return false;

    interrupt_hold(director->options->interrupt);
    bool ok =
        tracer_run(tracer, take, error) && pass_files_save(passes, tracer->picture, record, error);
    bool prints = false;
    for (int i = 0; ok && i < plan->count; i++) {
        const char *file = plan->targets[i].file.text;
        prints = prints || is_stdout(file);
        ok = is_stdout(file) ||
             write_target(&plan->targets[i], tracer->picture, take, record, error);
    }
    if (ok && !prints) leftovers_clear(&director->leftovers, take->file);
    interrupt_allow(director->options->interrupt);
    return ok && (!prints ||
                  rt_image_print(tracer->picture, director->image_stream, take->display, error));
}

static Name samples_text(const Director *director, const RtFrame *frame) {
    double samples = round(rt_renderer_samples(director->tracer.renderer));
    return name_format("%.0f sample%s%s%s", samples, samples == 1 ? "" : "s",
                       samples < frame->samples ? " on average" : "",
                       frame->denoise ? ", denoised" : "");
}

static void note_finished(Director *director, const Plan *plan, const Take *take, bool kept) {
    const RtFrame *frame = take->frame;
    for (int i = 0; i < plan->count; i++) {
        const Target *target = &plan->targets[i];
        *(kept ? &target->sequence->kept : &target->sequence->traced) += 1;
        leftovers_clear(&director->leftovers, anchor_of(director, target).text);
        if (strcmp(target->place.text, target->file.text) != 0)
            leftovers_clear(&director->leftovers, target->place.text);
        if (target->sequence->kind == OUTPUT_VIDEO)
            store_publish(&target->sequence->video.store, target->place.text);
        if (target->sequence->kind != OUTPUT_STILL ||
            target->sequence->traced + target->sequence->kept > 1)
            continue;
        if (kept)
            progress_say(&director->tracer.progress, "kept %s, which is up to date",
                         target->place.text);
        else
            progress_say(&director->tracer.progress, "wrote %s (%dx%d, %s) in %s",
                         shown_name(target->place.text), frame->width, frame->height,
                         samples_text(director, frame).text,
                         duration_text(clock_seconds() - take->called_at).text);
    }
}

static Picture *keep_or_trace(Director *director, const Plan *plan, const PassFiles *passes,
                              const Shot *shot, const RtFrame *frame, const Record *record,
                              RtError *error) {
    stdout_release();
    const Sequence *sequence = plan->lead->sequence;
    const char *label =
        sequence->kind == OUTPUT_VIDEO ? sequence->output : shown_name(plan->lead->place.text);
    Name anchor = anchor_of(director, plan->lead),
         partial = inputs_avoid(&director->detours.inputs, partial_name(anchor.text).text);
    Take take = {frame,           label,       place_in_film(director, sequence),
                 shot->called_at, anchor.text, partial.text,
                 &shot->display};
    bool kept = director->options->resume && resume_keeps(plan, passes, record, &director->detours);
    if (!kept && !trace_and_write(director, plan, passes, &take, record, error)) return NULL;
    replaced_written(&director->detours.replaced);
    pass_files_clear_leftovers(passes, &director->leftovers);
    note_finished(director, plan, &take, kept);
    if (kept) return picture_skipped(frame, error);
    double seconds = clock_seconds() - director->tracer.script_since;
    director->pace += (seconds - director->pace) / fmin(sequence->traced, 16);
    director->tracer.script_since = clock_seconds();
    return picture_of_image(director->tracer.picture, error);
}

static Picture *make_frame(Director *director, Plan *plan, const Shot *shot, const RtFrame *frame,
                           RtError *error) {
    Record record = record_of(frame, &shot->display);
    for (int i = 0; i < plan->count; i++)
        if (!place_target(director, &plan->targets[i], &record, error)) return NULL;
    PassFiles passes = {0};
    Picture *picture =
        pass_files_plan(&passes, plan, &record, &director->sequences, &director->detours, error)
            ? keep_or_trace(director, plan, &passes, shot, frame, &record, error)
            : NULL;
    pass_files_free(&passes);
    return picture;
}

/* A picture that goes to no file. The image is the tracer's. */
static RtImage *trace_step(Director *director, const RtFrame *frame, double called_at,
                           RtError *error) {
    Take take = {.frame = frame, .label = "rendering", .called_at = called_at};
    if (!tracer_prepare(&director->tracer, &take, error)) return NULL;
    interrupt_hold(director->options->interrupt);
    bool ok = tracer_run(&director->tracer, &take, error);
    interrupt_allow(director->options->interrupt);
    director->tracer.script_since = clock_seconds();
    return ok ? director->tracer.picture : NULL;
}

Picture *director_render(Director *director, const Shot *shot, RtError *error) {
    RtFrame frame;
    if (!shot_frame(&frame, shot, director->options, error)) return NULL;
    if (shot->is_step) {
        RtImage *image = trace_step(director, &frame, shot->called_at, error);
        return image ? picture_of_image(image, error) : NULL;
    }
    Plan plan;
    if (!sequences_plan(&director->sequences, &plan, shot, &frame, director->options,
                        director->forecast, error))
        return NULL;
    const Audience *audience = director->options->audience;
    if (audience) {
        audience->on_frame(audience->context, &frame);
        return picture_skipped(&frame, error);
    }
    Picture *picture = plan.taken ? make_frame(director, &plan, shot, &frame, error)
                                  : picture_skipped(&frame, error);
    director->forecast = NO_FORECAST;
    return picture;
}

RtImage *director_develop(Director *director, Picture *picture, RtError *error) {
    if (picture->image) return picture->image;
    RtImage *image = trace_step(director, &picture->frame, clock_seconds(), error);
    if (image) picture->image = rt_image_retain(image);
    return image;
}

static bool save_file(Director *director, const RtImage *image, const char *path,
                      const RtDisplay *display, RtError *error) {
    interrupt_hold(director->options->interrupt);
    bool ok = detours_note_write(&director->detours, path, error) &&
              rt_image_save(image, path, display, error);
    /* Every shard runs the whole script, so a draft of this file may be another's live one. */
    if (ok && !selection_is_part(&director->options->selection))
        leftovers_clear(&director->leftovers, path);
    interrupt_allow(director->options->interrupt);
    return ok;
}

bool director_save(Director *director, const RtImage *image, const char *path,
                   const RtDisplay *display, RtError *error) {
    bool ok = is_stdout(path) ? claim_stdout(director, error) &&
                                    rt_image_print(image, director->image_stream, display, error)
                              : save_file(director, image, path, display, error);
    director->has_saved = true;
    if (ok)
        progress_say(&director->tracer.progress, "wrote %s (%dx%d)", shown_name(path),
                     rt_image_width(image), rt_image_height(image));
    return ok;
}

bool director_end_film(Director *director, RtError *error) {
    return !director->options->is_hosted ||
           encode_promised(director->sequences.first, &director->detours, error);
}

bool director_finish(Director *director, RtError *error) {
    const RunOptions *options = director->options;
    if (options->audience) options->audience->on_end(options->audience->context);
    stdout_release();
    if (options->output && !director->sequences.first && !options->has_prompt)
        return FAIL(error, "-o %s was not used: %s", options->output,
                    director->has_saved
                        ? "it replaces the output of render(), and this script writes only with "
                          ":save(). Change the name in that call, where \"-\" is standard output"
                        : "the script rendered no frame");
    interrupt_hold(options->interrupt);
    bool ok = wrap_up(&director->sequences, &director->detours, &director->leftovers,
                      director->started, error);
    interrupt_allow(options->interrupt);
    return ok && stats_check(&director->tracer.stats, error);
}

void director_abandon(Director *director, const char *reason) {
    leave_films(director->sequences.first, &director->tracer.progress, reason);
}

void director_restart(Director *director) {
    sequences_free(&director->sequences);
    leftovers_free(&director->leftovers);
    director->sequences = (Sequences){0};
    director->leftovers = (Leftovers){.inputs = &director->detours.inputs};
    detours_leave(&director->detours);
    director->forecast = NO_FORECAST;
    director->pace = 0;
    director->started = director->tracer.script_since = clock_seconds();
    director->tracer.has_explained = false;
}

int director_frames_on_disk(const Director *director) {
    int most = 0;
    for (const Sequence *sequence = director->sequences.first; sequence; sequence = sequence->next)
        if (sequence->count > 1 && sequence->traced + sequence->kept > most)
            most = sequence->traced + sequence->kept;
    return most > 1 ? most : 0;
}
