/* For paths that are traced to learn about a frame, and go into no film. */
#pragma once

#include "device/device.h"

/* What is to be traced, and with what. */
typedef struct {
    const Device *device;
    const FlatWorld *world;
    const FlatView *view;
    uint32_t width, height;
} Stage;

/* Spreads a batch over the whole picture, and fills the tables for it. */
void stage_spread_pixels(const Stage *stage, uint32_t pixels, uint32_t samples, uint32_t seed,
                         SampleTables *tables, Batch *batch);

/* The same for so many `paths`, with as few samples as keep them in different pixels. */
void stage_spread_batch(const Stage *stage, uint32_t paths, uint32_t seed, SampleTables *tables,
                        Batch *batch);

/* A guess that does not depend on the machine. The second leaves out the time limit. */
double planned_paths(const RtFrame *frame);
double planned_paths_in_any_time(const RtFrame *frame);
