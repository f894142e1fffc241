#include "frames/videos.h"
#include "base/clock.h"
#include "frames/copy.h"
#include <unistd.h>

typedef struct {
    const Sequence *sequence;
    Progress *progress;
    const Interrupt *interrupt;
    Name frame;
    bool lacks_frame;
    RtError why;
    double last_shown;
} Feed;

/* Each is checked as it goes in. One that is wrong gets a path that cannot be read. */
static const char *frame_path(void *context, size_t index) {
    Feed *feed = context;
    feed->lacks_frame = !store_find(&feed->sequence->video.store, index, &feed->frame, &feed->why);
    return feed->lacks_frame ? "" : feed->frame.text;
}

static bool show_progress(void *context, double share_done) {
    Feed *feed = context;
    if (clock_seconds() - feed->last_shown > 0.1) {
        progress_update(feed->progress, share_done);
        feed->last_shown = clock_seconds();
    }
    return !interrupt_requested(feed->interrupt);
}

static bool encode(const Sequence *sequence, const char *file, Progress *progress,
                   const Interrupt *interrupt, RtError *error) {
    size_t length = video_length(sequence);
    Feed feed = {.sequence = sequence, .progress = progress, .interrupt = interrupt};
    /* A draft with fewer frames shows each for longer, and lasts as long as the video would. */
    double fps = sequence->video.fps * (double)length / sequence->count;
    RtVideo video = {file,
                     sequence->video.width,
                     sequence->video.height,
                     fps,
                     length,
                     sequence->video.has_alpha,
                     frame_path,
                     show_progress,
                     &feed,
                     sequence->video.quality};
    Name label = name_format("encoding %s", file);
    progress_start(progress, label.text, (SequencePlace){0}, 0);
    bool ok = rt_video_save(&video, error);
    progress_end(progress);
    if (feed.lacks_frame) *error = feed.why;
    return ok;
}

static bool copy_old(Sequence *sequence, const char *file, RtError *error) {
    if (!file_exists(file)) return true;
    int number = 1;
    while (file_exists(old_video_name(sequence->output, number).text)) number++;
    if (!copy_file(file, old_video_name(sequence->output, number).text, error)) return false;
    sequence->video.old_copy = number;
    return true;
}

void video_drop_old(Sequence *sequence) {
    if (sequence->video.old_copy)
        unlink(old_video_name(sequence->output, sequence->video.old_copy).text);
    sequence->video.old_copy = 0;
}

Name video_file(const Sequence *sequence, bool is_draft, const Detours *detours) {
    if (sequence->video.file) return name_format("%s", sequence->video.file);
    Name usual = is_draft
                     ? tagged_name(sequence->output, "every", detours->options->selection.every)
                     : name_format("%s", sequence->output);
    return is_draft || sequence->naming != NAMED_BY_USER
               ? inputs_avoid(&detours->inputs, usual.text)
               : usual;
}

/* A draft takes the usual name only once it is whole, since another run may finish meanwhile. */
static bool name_new_file(Sequence *sequence, const char *file, Detours *detours, RtError *error) {
    bool is_draft = video_is_draft(sequence);
    if (is_draft && move_if_free(file, sequence->output)) file = sequence->output;
    if (strcmp(file, sequence->output) != 0)
        (is_draft ? detours_warn_of_draft : detours_warn_of_input)(detours, sequence->output, file);
    sequence->video.file = format_text(error, "%s", file);
    return sequence->video.file != NULL;
}

bool video_encode(Sequence *sequence, bool keeps_old, Detours *detours, RtError *error) {
    bool is_new = !sequence->video.file;
    Name file = video_file(sequence, video_is_draft(sequence), detours);
    if (is_new && keeps_old && !copy_old(sequence, file.text, error)) return false;
    if (!encode(sequence, file.text, detours->progress, detours->options->interrupt, error)) {
        if (is_new) video_drop_old(sequence); /* it is still in its place */
        return false;
    }
    sequence->video.encoded = video_length(sequence);
    return !is_new || name_new_file(sequence, file.text, detours, error);
}
