#include "frames/sequence.h"
#include "base/memory.h"
#include "base/path.h"
#include <search.h>
#include <stdlib.h>

static int by_key(const void *a, const void *b) {
    return strcmp(((const Sequence *)a)->key, ((const Sequence *)b)->key);
}

static void sequence_free(void *block) {
    Sequence *sequence = block;
    free(sequence->key);
    free(sequence->output);
    free(sequence->latest);
    free(sequence->video.file);
    store_free(&sequence->video.store);
    free(sequence);
}

void sequences_free(Sequences *sequences) {
    tdestroy(sequences->by_key, sequence_free);
    name_set_free(&sequences->stills);
    free(sequences->replaced);
}

static Sequence *sequence_for(Sequences *sequences, const char *output, RtError *error) {
    Name key = sequence_name(output);
    Sequence **known = tfind(&(Sequence){.key = key.text}, &sequences->by_key, by_key);
    if (known) return *known;
    Sequence *sequence = allocate(1, sizeof *sequence, error);
    if (!sequence) return NULL;
    sequence->key = format_text(error, "%s", key.text);
    sequence->output = format_text(error, "%s", output);
    sequence->kind = output_kind(output);
    sequence->video.store.video = sequence->output;
    if (!sequence->key || !sequence->output || !tsearch(sequence, &sequences->by_key, by_key)) {
        sequence_free(sequence);
        error_set(error, "out of memory");
        return NULL;
    }
    *(sequences->last ? &sequences->last->next : &sequences->first) = sequence;
    return sequences->last = sequence;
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

static bool join_video(Sequence *sequence, const RtFrame *frame, double fps, RtError *error) {
    if (video_length(sequence) > 0 &&
        (frame->width != sequence->video.width || frame->height != sequence->video.height ||
         fps != sequence->video.fps))
        return FAIL(error, "'%s' began as %dx%d at %g fps, but this frame is %dx%d at %g fps",
                    sequence->output, sequence->video.width, sequence->video.height,
                    sequence->video.fps, frame->width, frame->height, fps);
    if (!store_add(&sequence->video.store, sequence->count, error)) return false;
    sequence->video.width = frame->width;
    sequence->video.height = frame->height;
    sequence->video.fps = fps;
    sequence->video.has_alpha |= frame->transparent;
    return true;
}

static bool count_frame(Sequences *sequences, Plan *plan, const char *const *outputs, int count,
                        RtError *error) {
    plan->count = count;
    plan->lead = &plan->targets[lead_of(outputs, count)];
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++)
            if (strcmp(outputs[i], outputs[j]) == 0)
                return FAIL(error, "'output' lists '%s' twice", outputs[i]);
        plan->targets[i].sequence = sequence_for(sequences, outputs[i], error);
        if (!plan->targets[i].sequence) return false;
    }
    /* Two outputs of one frame may be in one sequence, which then still counts one frame. */
    int numbers[MAX_OUTPUTS];
    for (int i = 0; i < count; i++) numbers[i] = plan->targets[i].sequence->count + 1;
    for (int i = 0; i < count; i++) {
        Sequence *sequence = plan->targets[i].sequence;
        sequence->count = numbers[i];
        plan->targets[i].file = frame_name(outputs[i], numbers[i]);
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

bool sequences_plan(Sequences *sequences, Plan *plan, const RenderRequest *request,
                    const RtFrame *frame, const RunOptions *options, Forecast forecast,
                    RtError *error) {
    Name standard = name_format("%s.png", options->name);
    const char *const *outputs =
        request->output_count ? request->outputs : (const char *[]){standard.text};
    int count = request->output_count ? request->output_count : 1;
    if (options->output && !check_replaceable(sequences, outputs[lead_of(outputs, count)], error))
        return false;
    if (!count_frame(sequences, plan, options->output ? &options->output : outputs,
                     options->output ? 1 : count, error))
        return false;
    note_outputs(plan, options->output || (request->output_count && !forecast.has_default_output),
                 forecast.frames_to_follow);
    int number = plan->lead->sequence->count;
    plan->taken = selection_takes(&options->selection, number);
    /* Other shards' frames are checked too, so that all shards find the same mistakes. */
    for (int i = 0; i < plan->count && selection_wants(&options->selection, number); i++) {
        Target *target = &plan->targets[i];
        target->is_flattened = frame->transparent && target->sequence->kind == OUTPUT_VIDEO &&
                               !rt_video_keeps_alpha(target->sequence->output);
        if (target->sequence->kind == OUTPUT_STILL &&
            !claim_still(sequences, target->file.text, error))
            return false;
        if (target->sequence->kind == OUTPUT_VIDEO &&
            !join_video(target->sequence, frame, request->fps, error))
            return false;
    }
    return true;
}
