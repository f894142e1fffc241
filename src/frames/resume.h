/* Whether --resume can keep a frame. */
#pragma once

#include "frames/pass_files.h"

/* True if all the frame's files are there now, as `record` says. A video's own frame, which goes
 * with each encoding, is copied from a file of its format in the same list. Says why a frame was
 * not trusted. */
bool resume_keeps(const Plan *plan, const PassFiles *passes, const Record *record,
                  const Detours *detours);
