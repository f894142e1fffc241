/* A .webp output is a still until a second frame has its name. The still then becomes the first
 * frame of a video. */
#pragma once

#include "frames/sequence.h"

/* For when such a still has been written or kept. Any other target is left alone. */
bool first_frame_note(const Target *target, const Record *record, bool is_kept, RtError *error);

/* Takes it from the still's sequence, and gives it to the video. */
bool first_frame_adopt(Sequence *video, RtError *error);
