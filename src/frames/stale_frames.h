/* The numbered frames that a longer run has left after this one's last. */
#pragma once

#include "frames/sequence.h"

/* Warns of them. They stay, because they may be someone's only copy. */
void stale_frames_report(const Sequences *sequences, const Sequence *sequence, Progress *progress);
