/* The user's choices for a whole run. */
#pragma once

#include "frames/interrupt.h"
#include "frames/observer.h"
#include <stdint.h>

/* Which frames to make, by their number, and which tile of them. Zero leaves a rule out. */
typedef struct {
    int first, last;
    int every;
    int shard, shards; /* `shard` counts from 1 */
    int tile, tiles;   /* likewise */
} Selection;

enum { USUAL_CHECKPOINT_SECONDS = 30 };

/* Zero or NULL leaves a setting to the script. */
typedef struct {
    const char *name; /* of the script, without folder or extension: the default output's */
    const char *output, *stats;
    int width, height, samples, threads;
    bool has_seed, denoise, quiet, resume;
    bool has_prompt; /* where each statement is a run of its own */
    bool is_hosted;  /* by another program, which keeps its standard output and may have failed */
    int64_t seed;
    RtRegion region;
    Selection selection;
    double noise, time, checkpoint_seconds;
    Interrupt *interrupt;     /* NULL if nothing interrupts the run */
    const Observer *observer; /* or NULL */
} RunOptions;

/* Whether the frame belongs to the job, whichever shard makes it. */
static inline bool selection_wants(const Selection *selection, int number) {
    return number >= selection->first && (!selection->last || number <= selection->last) &&
           (!selection->every || (number - 1) % selection->every == 0);
}

static inline bool selection_takes(const Selection *selection, int number) {
    return selection_wants(selection, number) &&
           (!selection->shards || (number - 1) % selection->shards == selection->shard - 1);
}

/* A part of a sequence is not encoded. */
static inline bool selection_is_part(const Selection *selection) {
    return selection->first || selection->shards || selection->tiles;
}
