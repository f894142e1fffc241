/* The files beside an output that hold its passes, where it cannot hold them itself. */
#pragma once

#include "frames/leftovers.h"
#include "frames/record.h"
#include "frames/sequence.h"

/* All zeros is empty. */
typedef struct {
    List files;
} PassFiles;

/* Chooses the files for the plan's passes. Fails if one cannot be written, or is another frame's.
 */
bool pass_files_plan(PassFiles *files, const Plan *plan, const Record *record, Sequences *sequences,
                     Detours *detours, RtError *error);
void pass_files_free(PassFiles *files);

bool pass_files_save(const PassFiles *files, const RtImage *picture, const RtDisplay *display,
                     const Record *record, RtError *error);

/* Whether all are there, as `record` says. If not, the error names one and says why. */
bool pass_files_match(const PassFiles *files, const Record *record, RtError *why_not);

/* Gives the passes of a still the names of a video's first frame. */
void pass_files_move_to_video(const Sequence *video, const Record *record);

/* What a killed run left of them. */
void pass_files_clear_leftovers(const PassFiles *files, Leftovers *leftovers);
