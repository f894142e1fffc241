#include "frames/sequence.h"
#include "base/memory.h"
#include "base/path.h"
#include "frames/first_frame.h"
#include <search.h>
#include <stdlib.h>

#define USUAL_FPS 30

static int by_key(const void *a, const void *b) {
    const Sequence *one = a, *other = b;
    return one->kind == other->kind ? strcmp(one->key, other->key)
                                    : (int)one->kind - (int)other->kind;
}

static void sequence_free(void *block) {
    Sequence *sequence = block;
    free(sequence->key);
    free(sequence->output);
    free(sequence->latest);
    free(sequence->first.file);
    free(sequence->video.file);
    store_free(&sequence->video.store);
    free(sequence);
}

void sequences_free(Sequences *sequences) {
    tdestroy(sequences->by_key, sequence_free);
    name_set_free(&sequences->stills);
    free(sequences->replaced);
}

static Sequence *sequence_for(Sequences *sequences, const char *output, OutputKind kind,
                              RtError *error) {
    Name key = kind == OUTPUT_STILL ? sequence_name(output) : name_format("%s", output);
    Sequence **known =
        tfind(&(Sequence){.key = key.text, .kind = kind}, &sequences->by_key, by_key);
    if (known) return *known;
    Sequence *sequence = allocate(1, sizeof *sequence, error);
    if (!sequence) return NULL;
    sequence->key = format_text(error, "%s", key.text);
    sequence->output = format_text(error, "%s", output);
    sequence->kind = kind;
    sequence->video.store.video = sequence->output;
    if (!sequence->key || !sequence->output || !tsearch(sequence, &sequences->by_key, by_key)) {
        sequence_free(sequence);
        error_set(error, "out of memory");
        return NULL;
    }
    return sequence;
}

static void enlist(Sequences *sequences, Sequence *sequence) {
    if (sequence->next || sequence == sequences->last) return;
    *(sequences->last ? &sequences->last->next : &sequences->first) = sequence;
    sequences->last = sequence;
}

/* A name with digits may be one of a series of stills. An earlier run's video must not be replaced
 * by its first frame. */
static bool is_sure_to_be_video(const Sequence *video, Forecast forecast) {
    return video->count > 0 || rt_is_animated_webp(video->output) ||
           (forecast.frames_to_follow > 0 && !strpbrk(path_name(video->output), "0123456789"));
}

static bool find_sequence(Sequences *sequences, Target *target, const char *output,
                          Forecast forecast, RtError *error) {
    Sequence *video = NULL;
    if (may_be_video(output) && !(video = sequence_for(sequences, output, OUTPUT_VIDEO, error)))
        return false;
    if (video && is_sure_to_be_video(video, forecast)) {
        *target = (Target){.sequence = video};
        if (video->first.still && !first_frame_adopt(video, error)) return false;
    } else {
        *target = (Target){sequence_for(sequences, output, output_kind(output), error),
                           .video_to_be = video};
        if (!target->sequence) return false;
        if (video) {
            video->first.still = target->sequence;
            video->count = 1;
        }
    }
    enlist(sequences, target->sequence);
    return true;
}

/* The first that collects frames, so that a poster beside a video does not renumber it. */
static int lead_of(const char *const *outputs, int count) {
    for (int i = 0; i < count; i++)
        if (output_kind(outputs[i]) != OUTPUT_STILL) return i;
    return 0;
}

static bool check_replaceable(Sequences *sequences, const char *output, RtError *error) {
    Name key = sequence_name(output);
    if (!sequences->replaced) sequences->replaced = format_text(error, "%s", key.text);
    if (!sequences->replaced) return false;
    return strcmp(sequences->replaced, key.text) == 0 ||
           FAIL(error,
                "-o names one output, but this script has several different ones ('%s' is the "
                "second)",
                output);
}

static bool claim_still(Sequences *sequences, const char *file, RtError *error) {
    if (!name_set_has(&sequences->stills, file))
        return name_set_add(&sequences->stills, file, error);
    if (is_stdout(file))
        return FAIL(
            error,
            "standard output takes one picture: for more, use an output such as 'frame####.ppm'");
    const char *extension = path_extension(file);
    return FAIL(error,
                "a second frame would overwrite '%s': put #### in the name, as in '%.*s####%s', or "
                "write a video",
                file, (int)(extension - file), file, extension);
}

static bool join_video(Sequence *sequence, const RtFrame *frame, const RenderRequest *request,
                       RtError *error) {
    double fps = request->fps > 0 ? request->fps : USUAL_FPS;
    if (request->is_saved && request->fps == 0 && video_length(sequence) > 0)
        fps = sequence->video.fps;
    RtRegion size = rt_frame_region(frame);
    if (video_length(sequence) > 0 &&
        (size.width != sequence->video.width || size.height != sequence->video.height ||
         fps != sequence->video.fps))
        return FAIL(error, "'%s' began as %dx%d at %g fps, but this frame is %dx%d at %g fps",
                    sequence->output, sequence->video.width, sequence->video.height,
                    sequence->video.fps, size.width, size.height, fps);
    if (!store_add(&sequence->video.store, sequence->count, error)) return false;
    sequence->video.width = size.width;
    sequence->video.height = size.height;
    sequence->video.fps = fps;
    if (request->display.quality) sequence->video.quality = request->display.quality;
    sequence->video.has_alpha |= frame->transparent;
    return true;
}

static bool count_frame(Sequences *sequences, Plan *plan, const char *const *outputs, int count,
                        Forecast forecast, RtError *error) {
    plan->count = count;
    plan->lead = &plan->targets[lead_of(outputs, count)];
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++)
            if (strcmp(outputs[i], outputs[j]) == 0)
                return FAIL(error, "'output' lists '%s' twice", outputs[i]);
        if (!find_sequence(sequences, &plan->targets[i], outputs[i], forecast, error)) return false;
    }
    /* Two outputs of one frame may be in one sequence, which then still counts one frame. */
    int numbers[MAX_OUTPUTS];
    for (int i = 0; i < count; i++) numbers[i] = plan->targets[i].sequence->count + 1;
    for (int i = 0; i < count; i++) {
        Sequence *sequence = plan->targets[i].sequence;
        sequence->count = numbers[i];
        plan->targets[i].file = (sequence->kind == OUTPUT_VIDEO ? video_frame_name : frame_name)(
            outputs[i], numbers[i]);
        free(sequence->latest);
        sequence->latest = format_text(error, "%s", outputs[i]);
        if (!sequence->latest) return false;
    }
    return true;
}

static void note_outputs(const Plan *plan, bool are_named, int frames_to_follow) {
    for (int i = 0; i < plan->count; i++) {
        Sequence *sequence = plan->targets[i].sequence;
        sequence->naming = sequence->kind == OUTPUT_NUMBERED ? NAMED_BY_NUMBER : NAMED_BY_USER;
        if (!are_named) sequence->naming = NAMED_BY_DEFAULT;
        if (frames_to_follow >= 0) sequence->video.promised = sequence->count + frames_to_follow;
    }
}

/* A worker that is given both a shard and a tile uses whichever suits the picture. */
static void select_frame(Plan *plan, const Selection *selection, Forecast forecast) {
    const Sequence *lead = plan->lead->sequence;
    bool is_still = is_plain_still(lead) && forecast.frames_to_follow < 0;
    plan->is_tiled = selection->tiles && (is_still || !selection->shards);
    plan->taken = (plan->is_tiled ? selection_wants : selection_takes)(selection, lead->count);
}

bool sequences_plan(Sequences *sequences, Plan *plan, const RenderRequest *request,
                    const RtFrame *frame, const RunOptions *options, Forecast forecast,
                    RtError *error) {
    Name standard = name_format("%s.png", options->name);
    const char *const *outputs =
        request->output_count ? request->outputs : (const char *[]){standard.text};
    int count = request->output_count ? request->output_count : 1;
    bool is_replaced = options->output && !request->is_saved;
    if (is_replaced && !check_replaceable(sequences, outputs[lead_of(outputs, count)], error))
        return false;
    if (!count_frame(sequences, plan, is_replaced ? &options->output : outputs,
                     is_replaced ? 1 : count, forecast, error))
        return false;
    note_outputs(plan, is_replaced || (request->output_count && !forecast.has_default_output),
                 forecast.frames_to_follow);
    int number = plan->lead->sequence->count;
    select_frame(plan, &options->selection, forecast);
    /* Other shards' frames are checked too, so that all shards find the same mistakes. */
    for (int i = 0; i < plan->count && selection_wants(&options->selection, number); i++) {
        Target *target = &plan->targets[i];
        target->is_flattened = frame->transparent && target->sequence->kind == OUTPUT_VIDEO &&
                               !rt_video_keeps_alpha(target->sequence->output);
        if (target->sequence->kind == OUTPUT_STILL &&
            !claim_still(sequences, target->file.text, error))
            return false;
        Sequence *video =
            target->sequence->kind == OUTPUT_VIDEO ? target->sequence : target->video_to_be;
        if (video && !join_video(video, frame, request, error)) return false;
    }
    return true;
}
