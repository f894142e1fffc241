/* The light that photons have brought to a path's receiver. */
#pragma once

#include "kernel/photons/photon_map.h"
#include "kernel/workspace.h"

INLINE Words moment_of(const FlatCaustics *caustics, Floats time) {
    return to_words(time * (float)caustics->moments);
}

/* What gathering needs of some paths. */
typedef struct {
    Vecs throughput;
    Floats time;
    Words slot;
    Sampler sampler;
    uint32_t depth;
    uint32_t rays_left;
} Gatherers;

/* A cell may reach through a wall. So its light counts only if the path can see the witness on its
 * way in, a little before it landed. */
INLINE ShadowRays rays_to_witnesses(const CellGrid *grid, const GridCells *cells,
                                    const Surface *surface, const Witnesses *witnesses) {
    Matrices axes = axes_of(grid->axes);
    Vecs gap = scale(times_transposed(&axes, sub(witnesses->within, cells->within)), cells->size);
    Vecs toward = add_scaled(gap, 0.5F * length(gap) + 0.02F * cells->size, witnesses->direction);
    Floats reach = length(toward);
    return (ShadowRays){.rays = {point_before(surface), scale(toward, 1 / reach)},
                        .reach = reach,
                        .target = splat_word(NO_LIGHT)};
}

/* The cosine that is in a cell's flux already. In a corner or on a curve, the witness has landed at
 * another slant than the path's surface has. Elsewhere its own is only less precise. */
INLINE Floats cosine_of_flux(const Surface *surface, const Witnesses *witnesses) {
    Floats here = absolute(dot(witnesses->direction, surface->normal));
    return choose(absolute(here - witnesses->cosine) < 0.02F, maximum(here, splat(1e-3F)),
                  maximum(witnesses->cosine, 0.25F * here));
}

/* Most cells that scattered paths look into hold a few stray photons. */
INLINE Mask survives_roulette(const FlatCaustics *caustics, const Gatherers *paths, Vecs *quanta) {
    Floats chance =
        minimum(dot(paths->throughput, *quanta) * (caustics->quantum / caustics->faint), splat(1));
    *quanta = scale(*quanta, 1 / chance);
    return sample_1d(paths->sampler, paths->depth, DIM_GATHER) < chance;
}

APART void gather_from(const FlatWorld *world, const FlatCaustics *caustics, const PhotonMap *map,
                       const Bsdf *bsdf, const Gatherers *paths, Mask chosen, ShadowQueue *queue) {
    const Surface *surface = bsdf->surface;
    GridCells cells = cells_around(&map->grid, surface->point, moment_of(caustics, paths->time));
    chosen &= may_hold(map, &cells);
    if (!any(chosen)) return;
    Witnesses witnesses;
    Vecs quanta = read_cells(map, &cells, bits_of(chosen), &witnesses);
    if (map != &caustics->maps[FINE_MAP]) chosen &= survives_roulette(caustics, paths, &quanta);
    if (!any(chosen)) return;
    Floats cosine = cosine_of_flux(surface, &witnesses);
    Floats share = caustics->quantum * (float)caustics->moments /
                   (cosine * area_in_cell(&map->grid, &cells, surface->normal));
    ShadowRays shadows = rays_to_witnesses(&map->grid, &cells, surface, &witnesses);
    shadows.time = paths->time;
    shadows.slot = paths->slot;
    shadows.contribution = mul(mul(paths->throughput, scale(quanta, share)),
                               bsdf_eval(bsdf, witnesses.direction, FROM_CAMERA).value);
    queue_shadow_rays(world, queue, &shadows,
                      chosen & ~is_behind(surface, witnesses.direction) &
                          (witnesses.rays <= paths->rays_left));
}

/* Queues a shadow ray for each of the `chosen` paths that finds photons. */
INLINE void gather_photons(const FlatWorld *world, const FlatView *view, const Paths *paths,
                           const Bsdf *bsdf, Mask chosen, uint32_t depth, ShadowQueue *queue) {
    const FlatCaustics *caustics = view->caustics;
    Gatherers gatherers = {
        paths->throughput, paths->time, paths->slot,
        sampler_of(paths), depth,       view->max_depth ? view->max_depth - depth - 1 : UINT32_MAX};
    Mask is_seen = paths->history == HISTORY_SHARP,
         of_map[] = {chosen & is_seen, chosen & ~is_seen};
    for (size_t map = 0; map < PHOTON_MAPS; map++)
        if (any(of_map[map]))
            gather_from(world, caustics, &caustics->maps[map], bsdf, &gatherers, of_map[map],
                        queue);
}

/* Adds the light of the queued rays that nothing opaque blocks, and empties the queue. */
APART void trace_to_witnesses(const FlatWorld *world, Workspace *space) {
    ShadowQueue *queue = &space->gathered;
    RayQueue *rays = &queue->rays;
    search_world(world, stream_of(&space->tracer), rays, (Search){.any_hit = true});
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        uint32_t clear = lanes_with_traits(world, rays, at, bits_of(hit_something_at(rays, at)),
                                           TRAIT_TRANSMISSIVE);
        add_light(space, load_words(&queue->slot[at]), missed_at(rays, at) | mask_of_lanes(clear),
                  load3(queue->contribution, at));
    }
    rays->count = 0;
}
