/* The light that paths take from the surfaces that they meet. */
#pragma once

#include "kernel/lights/mis.h"
#include "kernel/workspace.h"

INLINE void take_emission(const FlatWorld *world, const FlatView *view, const Paths *paths,
                          const Shading *hit, Floats distance, Mask live, Workspace *space) {
    Mask emits = live & material_emits(&hit->materials);
    if (!any(emits)) return;
    Vecs radiance = emitted_light(&world->lights, view->caustics, paths, &hit->surface,
                                  &hit->materials, distance, emits);
    add_light(space, paths->slot, emits, mul(paths->throughput, radiance));
}

/* For the paths in `space->glimpsed`; see glimpses.h. */
APART void take_glimpsed_light(const FlatWorld *world, const FlatView *view, Workspace *space) {
    const RayQueue *rays = &space->glimpsed.rays;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Paths paths = load_paths(world, &space->glimpsed, at);
        const Shading *hit = shading_at(world, rays, at, registers_of(&space->tracer), hits);
        Mask is_lamp = light_of(&hit->materials, &hit->surface) != NO_LIGHT;
        take_emission(world, view, &paths, hit, load(&rays->distance[at]),
                      lanes_in_use(at, rays->count) & is_lamp, space);
    }
}
