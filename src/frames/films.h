/* From the frames in NAME.frames/ to the film. */
#pragma once

#include "frames/progress.h"
#include "frames/sequence.h"

bool film_encode(const Sequence *sequence, Progress *progress, const Interrupt *interrupt,
                 RtError *error);

/* For a film that has been encoded. Files that are not its frames stay, and so does their folder.
 */
void film_remove_frames(const Sequence *sequence);
