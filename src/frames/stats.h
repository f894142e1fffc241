/* The file of --stats: a line of JSON for each traced frame. */
#pragma once

#include "rtlua/render.h"

typedef struct {
    double script_seconds, build_seconds, trace_seconds, denoise_seconds, write_seconds;
    RtCounts counts;
} FrameStats;

typedef struct {
    const char *path; /* NULL if none is wanted */
    FILE *stream;
    int problem; /* an errno */
} StatsFile;

/* False if it would replace a file that holds anything else. */
bool stats_possible(const StatsFile *file, RtError *error);

/* Does nothing if the file is open already. */
bool stats_open(StatsFile *file, RtError *error);
/* A failed write is kept for stats_check, so that it does not cost the frame. */
void stats_write(StatsFile *file, const FrameStats *stats);

/* For the end of a run. Makes the file, empty, if nothing was traced. */
bool stats_check(StatsFile *file, RtError *error);
void stats_close(StatsFile *file);
