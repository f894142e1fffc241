/* Caustics, by progressive photon mapping after Knaus and Zwicker. Each round of a film has photons
 * of its own, in cells that are smaller than the round before's, so the blur dies away. They follow
 * from the frame and the round, so a checkpoint need not hold them. */
#pragma once

#include "caustics/pilot.h"

/* All zeros is closed. */
typedef struct {
    Stage stage;
    PhotonPlan plan;
    List glints; /* their pixels */
    FlatCaustics flat;
    _Atomic uint32_t used[PHOTON_MAPS];

    /* The round in hand. */
    int samples_before; /* it, or -1 */
    double photons;
    uint32_t seed;
    size_t batches, batches_done;
    SampleTables tables;
} Caustics;

/* Gives the view its caustics, if it has any. What the pointers lead to must last until it closes.
 */
bool caustics_open(Caustics *caustics, const RtFrame *frame, const Device *device,
                   const FlatWorld *world, FlatView *view, RtError *error);
void caustics_close(Caustics *caustics);

/* Shoots the photons for the film's round. False if clock_seconds() passed `deadline` first. */
bool caustics_shoot(Caustics *caustics, const Film *film, double deadline, RtCounts *counts);
