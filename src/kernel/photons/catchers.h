/* Photons land on a shadow catcher as on a matte floor, and go on through it too. */
#pragma once

#include "kernel/catcher/catcher.h"
#include "kernel/photons/landing.h"

static void land_on_caught(const FlatWorld *world, PhotonBatch *batch, uint32_t depth,
                           Workspace *space) {
    const RayQueue *rays = &space->caught.rays;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        const Shading *hit = shading_at(world, rays, at, registers_of(&space->tracer), hits);
        Paths photons = caught_paths(world, space, at);
        Mask lands = lanes_in_use(at, rays->count) & (photons.history == HISTORY_CAUSTIC);
        if (!any(lands)) continue;
        Landings landings = landings_of(&photons, lands, depth, space);
        land_on_surfaces(world, batch, rays, at, &hit->surface, &landings, photons.slot, lands);
    }
}

/* As pass_catchers. */
APART uint32_t land_on_catchers(const FlatWorld *world, PhotonBatch *batch, uint32_t depth,
                                Workspace *space) {
    Catching catching = {.rule = STOP_BY_CHANCE, .depth = depth};
    while (find_caught(world, &catching, space)) {
        if (depth > 0) land_on_caught(world, batch, depth, space);
        pass_caught(world, NULL, &catching, space);
    }
    return catching.traced;
}
