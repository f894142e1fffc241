/* The values of --frames and --shard. */
#pragma once

#include "base/error.h"
#include "frames/options.h"

/* "A-B", "A-" or "A". */
bool parse_frames(Selection *selection, const char *text, RtError *error);

/* "K/N" or "slurm". */
bool parse_shard(Selection *selection, const char *text, RtError *error);
