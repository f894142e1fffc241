/* Traces pictures for a run, with progress, statistics and checkpoints. */
#pragma once

#include "frames/options.h"
#include "frames/progress.h"
#include "frames/stats.h"

typedef struct {
    const RunOptions *options;
    RtRenderer *renderer;
    RtImage *picture; /* the last that was finished */
    Progress progress;
    StatsFile stats;
    FrameStats frame_stats; /* of `picture` */
    double writing_since;   /* infinite if that goes to no file */
    double script_since;    /* when the script last got control back from a trace */
    bool has_explained;     /* a black picture */
    bool is_joined;         /* the frame in hand, from tiles, which serve as its checkpoint */
} Tracer;

typedef struct {
    const RtFrame *frame;
    const char *label;
    SequencePlace sequence;
    double called_at;
    const char *file;    /* beside which an unfinished picture is kept; NULL if it is not */
    const char *partial; /* where its picture so far then goes; NULL for a tile */
    const RtDisplay *display;
} TraceJob;

bool tracer_open(Tracer *tracer, const RunOptions *options, RtError *error);
void tracer_close(Tracer *tracer);

/* Builds the frame, and under --resume takes up its checkpoint. Nothing is at stake yet. */
bool tracer_prepare(Tracer *tracer, const TraceJob *job, RtError *error);

/* For a caller that holds off interrupts. The picture is then the tracer's. If a stop is
 * requested, this keeps what there is and fails. */
bool tracer_run(Tracer *tracer, const TraceJob *job, RtError *error);

/* The same for a tile, which is written to the job's file and gives its line of statistics. */
bool tracer_run_tile(Tracer *tracer, const TraceJob *job, RtError *error);

/* Gives its line of statistics, once the picture has been written. */
void tracer_report(Tracer *tracer);
