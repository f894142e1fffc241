/* Whether --resume can keep a frame. */
#pragma once

#include "frames/progress.h"
#include "frames/record.h"
#include "frames/sequence.h"

/* True if all the frame's files are there now, as `record` says. A video's own frame, which goes
 * with each encoding, is copied from a PNG in the same list. Says why a frame was not trusted. */
bool resume_keeps(const Plan *plan, const Record *record, Progress *progress);
