/* The steps by which a frame gets to one of its files, whether it is rendered or saved. */
#pragma once

#include "frames/scheduler_state.h"

/* Standard output is for images from then on. */
bool claim_stdout(Scheduler *scheduler, RtError *error);

/* Chooses where it is written, and finds out now what would otherwise fail after the trace. */
bool place_target(Scheduler *scheduler, Target *target, const RtFrame *frame, const Record *record,
                  RtError *error);

/* The file that a target's checkpoint is named after. */
Name anchor_of(const Scheduler *scheduler, const Target *target);

bool write_target(const Target *target, RtImage *picture, const RtDisplay *display,
                  const Record *record, RtError *error);

/* For one that has been written, or `kept` from an earlier run. */
bool note_made(Scheduler *scheduler, const Target *target, const Record *record, bool kept,
               RtError *error);

/* Any other is summed up with its sequence. */
bool is_first_still(const Target *target);
