/* What render() and :save share within one run. */
#pragma once

#include "frames/leftovers.h"
#include "frames/scheduler.h"
#include "frames/sequence.h"
#include "frames/skip_watch.h"
#include "frames/tracer.h"

struct Scheduler {
    const RunOptions *options;
    Tracer tracer;
    Sequences sequences;
    Detours detours;
    Leftovers leftovers;
    FILE *image_stream; /* standard output, once an image has claimed it */
    double started;
    bool has_saved;
    SkipWatch skip_watch;
    Forecast forecast;
    double pace; /* the seconds that recent frames took, the script's share included */
};
