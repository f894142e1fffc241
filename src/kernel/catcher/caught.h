/* The rays that are at a shadow catcher. */
#pragma once

#include "kernel/shadow_rays.h"

typedef struct {
    RayQueue rays; /* with their hits */
    WordsRow path; /* the place of each one's path in its queue */

    /* The light of each one's probes: all of it, and what gets there. A probe's slot is its ray's
     * place here. The second queue is for the lights that shoot photons. */
    ShadowQueue probes[2];
    Float4 unshadowed[MAX_BATCH_PATHS], arrived[MAX_BATCH_PATHS];

    /* What photons bring to each, and where they bring any, its full_light and the sky behind it.
     */
    Float4 caustic[MAX_BATCH_PATHS];
    VecsRow full;
    FloatsRow behind;

    FloatsRow faded; /* the share of each one's shadow and caustic that does not show */
} CaughtQueue;

/* The same rays again, behind their catchers. */
typedef struct {
    RayQueue rays;
    WordsRow path, slot;
    FloatsRow travelled;          /* from its path's origin */
    FloatsRow glimpsed_travelled; /* the same, by the places of their copies; see glimpses.h */
    FloatsRow cutout_draws;
    bool is_mirrored; /* they go back out, and have no `travelled` */
} OnwardQueue;
