/* The end of a run. */
#pragma once

#include "frames/leftovers.h"
#include "frames/sequence.h"

/* Encodes the videos, clears up, and says what each sequence came to. */
bool wrap_up(const Sequences *sequences, Detours *detours, Leftovers *leftovers, double started,
             RtError *error);

/* Encodes the videos that have just come to their promised end. More frames may yet join them, so
 * their frames stay until wrap_up, and so does a copy of each video that is replaced. */
bool encode_promised(Sequence *first, Detours *detours, RtError *error);

/* For a run that will not be wrapped up: says what stays of each video, and for what reason. */
void leave_videos(const Sequence *first, Progress *progress, const char *reason);
