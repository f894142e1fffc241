/* The values of --frames, --shard, --tile and --region. */
#pragma once

#include "base/error.h"
#include "frames/options.h"

/* "A-B", "A-" or "A". */
bool parse_frames(Selection *selection, const char *text, RtError *error);

/* "K/N" or "slurm", for the `option` of that name. N is at most `most`. */
bool parse_share(const char *option, const char *text, int most, int *share, int *shares,
                 RtError *error);

/* "X,Y,W,H". */
bool parse_region(RtRegion *region, const char *text, RtError *error);
