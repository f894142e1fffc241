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

/* Spreads a batch of `paths` over the whole picture, and fills the tables for it. */
void stage_spread_batch(const Stage *stage, uint32_t paths, uint32_t seed, SampleTables *tables,
                        Batch *batch);
