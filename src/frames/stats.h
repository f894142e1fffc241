/* The file of --stats: a line of JSON for each traced frame. */
#pragma once

#include "rtlua/render.h"

typedef struct {
    double script_seconds, build_seconds, trace_seconds;
    RtCounts counts;
} FrameStats;

typedef struct {
    const char *path; /* NULL if none is wanted */
    FILE *stream;
} StatsFile;

/* Does nothing if the file is open already. */
bool stats_open(StatsFile *file, RtError *error);
bool stats_write(StatsFile *file, const FrameStats *stats, RtError *error);
void stats_close(StatsFile *file);
