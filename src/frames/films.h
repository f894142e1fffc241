/* From the frames in NAME.frames/ to the film. */
#pragma once

#include "frames/progress.h"
#include "frames/sequence.h"

bool film_encode(const Sequence *sequence, Progress *progress, const Interrupt *interrupt,
                 RtError *error);

/* Copies the film that is there already, if one is, to the first old_film_name() that is free. */
bool film_copy_old(Sequence *sequence, RtError *error);
void film_drop_old(Sequence *sequence);

/* For a film that has been encoded. Other files in the folder stay. */
void film_remove_frames(const Sequence *sequence);
