/* From the frames in NAME.frames/ to the film. */
#pragma once

#include "frames/progress.h"
#include "frames/sequence.h"

/* Whether it has fewer frames than the script describes. */
static inline bool film_is_draft(const Sequence *sequence) {
    return video_length(sequence) < (size_t)sequence->count;
}

/* The file to write: the sequence's output, unless that would replace what it must not. */
Name film_file(const Sequence *sequence, bool is_draft, const Detours *detours);

/* Sets `video.file`. If `keeps_old`, a file that is replaced is first copied to the first
 * old_film_name() that is free. */
bool film_encode(Sequence *sequence, bool keeps_old, Detours *detours, RtError *error);
void film_drop_old(Sequence *sequence);
