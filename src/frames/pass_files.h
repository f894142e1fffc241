/* The files beside an output that hold its passes, where it cannot hold them itself. */
#pragma once

#include "frames/leftovers.h"
#include "frames/record.h"
#include "frames/sequence.h"

typedef struct {
    Name stems[MAX_OUTPUTS]; /* NAME, for NAME.depth.exr and so on */
    int count;
    unsigned passes;
} PassFiles;

/* `script` names those of standard output. */
void pass_files_of(PassFiles *files, const Plan *plan, unsigned passes, const char *script);

/* Whether they can be written now, and none is another frame's. */
bool pass_files_possible(const PassFiles *files, Sequences *sequences, RtError *error);

bool pass_files_save(const PassFiles *files, const RtImage *picture, const Record *record,
                     RtError *error);

/* Whether all are there, as `record` says. If not, the error names one and says why. */
bool pass_files_match(const PassFiles *files, const Record *record, RtError *why_not);

/* What a killed run left of them. */
void pass_files_clear_leftovers(const PassFiles *files, Leftovers *leftovers);
