#include "frames/stale_frames.h"
#include "base/path.h"
#include <ctype.h>
#include <stdlib.h>

/* The longer run may have been a draft or a shard, so the search goes on past a gap. */
enum { WIDEST_GAP = 100 };

/* With `step` added to the last number in the file's name. Empty if that has none. */
static Name counted_on(const char *path, int step) {
    const char *name = path_name(path), *end = path_extension(path);
    while (end > name && !isdigit((unsigned char)end[-1])) end--;
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1])) start--;
    if (start == end) return (Name){0};
    return name_format("%.*s%0*llu%s", (int)(start - path), path, (int)(end - start),
                       strtoull(start, NULL, 10) + (unsigned)step, end);
}

static Name later_frame(const Sequence *sequence, int step) {
    return sequence->kind == OUTPUT_NUMBERED ? frame_name(sequence->output, sequence->count + step)
                                             : counted_on(sequence->latest, step);
}

void stale_frames_report(const Sequences *sequences, const Sequence *sequence, Progress *progress) {
    if (sequence->kind == OUTPUT_VIDEO || sequence->count == 0 || is_plain_still(sequence)) return;
    int count = 0, first = 0, last = 0;
    for (int step = 1; step <= last + WIDEST_GAP; step++) {
        Name frame = later_frame(sequence, step);
        if (!file_exists(frame.text) || name_set_has(&sequences->stills, frame.text)) continue;
        if (count++ == 0) first = step;
        last = step;
    }
    if (count == 1)
        progress_warn(progress, "%s is left from a longer run: this one has %d frames",
                      later_frame(sequence, first).text, sequence->count);
    if (count > 1)
        progress_warn(progress, "%d frames, %s to %s, are left from a longer run: this one has %d",
                      count, later_frame(sequence, first).text, later_frame(sequence, last).text,
                      sequence->count);
}
