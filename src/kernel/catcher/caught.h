/* The rays that are at a shadow catcher. */
#pragma once

#include "kernel/shadow_rays.h"

typedef struct {
    RayQueue rays; /* with their hits */
    WordsRow path; /* the place of each one's path in its queue */

    /* The light of each one's probes: all of it, and what gets there. A probe's slot is its ray's
     * place here. */
    ShadowQueue probes;
    Float4 unshadowed[MAX_BATCH_PATHS], arrived[MAX_BATCH_PATHS];
} CaughtQueue;

/* The same rays again, behind their catchers. */
typedef struct {
    RayQueue rays;
    WordsRow path, slot;
    FloatsRow travelled; /* from its path's origin */
    FloatsRow cutout_draws;
} OnwardQueue;
