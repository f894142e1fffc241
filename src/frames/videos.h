/* From the frames in NAME.frames/ to the video. */
#pragma once

#include "frames/progress.h"
#include "frames/sequence.h"

/* Whether it has fewer frames than the script describes. */
static inline bool video_is_draft(const Sequence *sequence) {
    return video_length(sequence) < (size_t)sequence->count;
}

/* The file to write: the sequence's output, unless that would replace what it must not. */
Name video_file(const Sequence *sequence, bool is_draft, const Detours *detours);

/* Sets `video.file`. If `keeps_old`, a file that is replaced is first copied to the first
 * old_video_name() that is free. */
bool video_encode(Sequence *sequence, bool keeps_old, Detours *detours, RtError *error);
void video_drop_old(Sequence *sequence);
