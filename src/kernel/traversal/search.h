/* Finds what a queue of rays hits. */
#pragma once

#include "kernel/traversal/cutouts.h"

/* Fills in the nearest surface along each ray, among those that the rule does not let it pass.
 * Camera rays are quicker to trace: give the `samples` that each pixel has in a row, or else 0. */
INLINE void find_hits(const FlatWorld *world, RayStream *stream, RayQueue *queue, uint32_t samples,
                      CutoutRule rule) {
    /* A packet must fill whole vectors of any width, so it may have to take in several pixels. */
    search_world(world, stream, queue, (Search){.packet_size = samples % 16 == 0 ? samples : 32});
    if (has_cutouts(world)) pass_sheets(world, stream, queue, rule);
}

/* Gives each ray a shape, if one that stops all light lies within its distance. In a world with
 * sheets, its stamina becomes the share of light that those let through, and in one with panes, it
 * gets a tint in `stream->continuations`. */
INLINE void find_blockers(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    for (uint32_t at = 0; has_clear_surfaces(world) && at < queue->count; at += LANES) {
        store(&stream->continuations.first_reach[at], load(&queue->distance[at]));
        store(&queue->stamina[at], splat(1));
        if (has_thin_dielectrics(world))
            store_packed3(stream->continuations.tint, at, grey(splat(1)), ALL_LANES);
    }
    search_world(world, stream, queue, (Search){.any_hit = true});
    if (has_clear_surfaces(world)) pass_sheets(world, stream, queue, SHEETS_DIM);
}

/* For shadow rays that have got through: the surface that lies just past each one's distance. */
INLINE void find_targets(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    if (has_clear_surfaces(world))
        memcpy(queue->stamina, queue->distance, queue->count * sizeof(float));
    search_world(world, stream, queue, (Search){0});
    if (has_clear_surfaces(world)) pass_sheets(world, stream, queue, SHEETS_SKIPPED);
}

/* Cuts short the rays that fog scatters before their hit. */
APART void find_fog_hits(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    traverse_bvh(FIND_FOG_HIT, true, world, stream, queue, 0, queue->count);
}

/* Takes the optical depth within its distance from each ray's stamina. */
APART void measure_fog(const FlatWorld *world, RayStream *stream, RayQueue *queue) {
    traverse_bvh(FIND_FOG_DEPTH, true, world, stream, queue, 0, queue->count);
}
