#include "frames/films.h"
#include "base/clock.h"
#include "frames/copy.h"
#include <dirent.h>
#include <unistd.h>

typedef struct {
    const Sequence *sequence;
    Progress *progress;
    const Interrupt *interrupt;
    Name frame;
    double last_shown;
} Feed;

static const char *frame_path(void *context, size_t index) {
    Feed *feed = context;
    feed->frame = frame_name(feed->sequence->output, feed->sequence->video.numbers[index]);
    return feed->frame.text;
}

static bool show_progress(void *context, double share_done) {
    Feed *feed = context;
    if (clock_seconds() - feed->last_shown > 0.1) {
        progress_update(feed->progress, share_done);
        feed->last_shown = clock_seconds();
    }
    return !interrupt_requested(feed->interrupt);
}

bool film_encode(const Sequence *sequence, Progress *progress, const Interrupt *interrupt,
                 RtError *error) {
    size_t length = sequence->video.length;
    Feed feed = {.sequence = sequence, .progress = progress, .interrupt = interrupt};
    /* A draft with fewer frames shows each for longer, and lasts as long as the film would. */
    double fps = sequence->video.fps * (double)length / sequence->count;
    RtVideo video = {sequence->output,
                     sequence->video.width,
                     sequence->video.height,
                     fps,
                     length,
                     sequence->video.has_alpha,
                     frame_path,
                     show_progress,
                     &feed};
    Name label = name_format("encoding %s", sequence->output);
    progress_start(progress, label.text, (FilmPlace){0}, 0);
    bool ok = rt_video_save(&video, error);
    progress_end(progress);
    return ok;
}

bool film_copy_old(Sequence *sequence, RtError *error) {
    if (access(sequence->output, F_OK) != 0) return true;
    int number = 1;
    while (access(old_film_name(sequence->output, number).text, F_OK) == 0) number++;
    if (!copy_file(sequence->output, old_film_name(sequence->output, number).text, error))
        return false;
    sequence->video.old_copy = number;
    return true;
}

void film_drop_old(Sequence *sequence) {
    if (sequence->video.old_copy)
        unlink(old_film_name(sequence->output, sequence->video.old_copy).text);
    sequence->video.old_copy = 0;
}

/* A frame, or a checkpoint, partial picture or draft of one. */
static bool belongs_to(const char *name, const Name *prefix) {
    name += strspn(name, ".");
    if (strncmp(name, prefix->text, strlen(prefix->text)) != 0) return false;
    name += strlen(prefix->text);
    size_t digits = strspn(name, "0123456789");
    return digits > 0 && strncmp(name + digits, ".png", 4) == 0;
}

static size_t count_files(DIR *listing, const Name *prefix) {
    size_t count = 0;
    for (struct dirent *entry; (entry = readdir(listing));)
        count += belongs_to(entry->d_name, prefix);
    rewinddir(listing);
    return count;
}

void film_remove_frames(const Sequence *sequence) {
    Name folder = frames_folder(sequence->output), prefix = frames_prefix(sequence->output);
    DIR *listing = opendir(folder.text);
    if (!listing) return;
    /* A draft may have been a look at the frames of the whole film, which is still to be made. */
    bool is_draft = sequence->video.length < (size_t)sequence->count;
    if (!is_draft || count_files(listing, &prefix) == sequence->video.length)
        for (struct dirent *entry; (entry = readdir(listing));)
            if (belongs_to(entry->d_name, &prefix)) unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder.text);
}
