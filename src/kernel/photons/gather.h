/* The light that photons have brought to a path's receiver. */
#pragma once

#include "kernel/photons/fog_cells.h"
#include "kernel/photons/partition.h"
#include "kernel/photons/photon_map.h"
#include "kernel/workspace.h"

/* What gathering needs of some paths. */
typedef struct {
    Vecs throughput;
    Floats time;
    Words slot;
    Mask is_seen; /* nothing has scattered it */
    Sampler sampler;
    const Bsdf *bsdf;
    uint32_t depth;
    uint32_t rays_left;
} Gatherers;

/* Most cells that scattered paths look into hold a few stray photons. */
INLINE Mask survives_roulette(const FlatCaustics *caustics, const Gatherers *paths, Vecs *quanta) {
    Floats chance =
        minimum(dot(paths->throughput, *quanta) * (caustics->quantum / caustics->faint), splat(1));
    chance = choose(paths->is_seen, splat(1), chance);
    *quanta = scale(*quanta, 1 / chance);
    return sample_1d(paths->sampler, paths->depth, DIM_GATHER) < chance;
}

/* What a look into some cells has found. */
typedef struct {
    Vecs quanta;
    Witnesses witnesses;
    Vecs gap; /* from the path to its witness */
} Findings;

/* Returns the chosen lanes that may have found any light. */
INLINE Mask look_into(const FlatCaustics *caustics, const PhotonMap *map, const GridCells *cells,
                      const Gatherers *paths, Mask chosen, Findings *found) {
    chosen &= may_hold(map, cells);
    if (!any(chosen)) return chosen;
    found->quanta = read_cells(map, cells, bits_of(chosen), &found->witnesses);
    if (any(chosen & ~paths->is_seen)) chosen &= survives_roulette(caustics, paths, &found->quanta);
    Matrices axes = axes_of(map->grid.axes);
    found->gap =
        scale(times_transposed(&axes, sub(found->witnesses.within, cells->within)), cells->size);
    return chosen & (found->witnesses.rays <= paths->rays_left);
}

/* A cell may reach through a wall. So its `light`, which comes along `direction`, counts only if
 * nothing is in the `way` to its witness. It holds the light of both sides of a surface, and its
 * witness is from each as often as that side's share of the flux. */
INLINE void queue_witnesses(const FlatWorld *world, const Gatherers *paths, Vecs light,
                            Vecs direction, Vecs way, Mask chosen, ShadowQueue *queue) {
    const Surface *surface = paths->bsdf->surface;
    Floats reach = length(way);
    Mask behind = is_behind(surface, direction);
    ShadowRays shadows = {.rays = {point_beside(surface, behind), scale(way, 1 / reach)},
                          .time = paths->time,
                          .reach = reach,
                          .contribution = mul(mul(paths->throughput, light),
                                              bsdf_eval(paths->bsdf, direction, FROM_CAMERA).value),
                          .slot = paths->slot,
                          .target = splat_word(NO_LIGHT)};
    queue_shadow_rays(world, queue, &shadows,
                      chosen & (~behind | receives_from_behind(paths->bsdf->materials)));
}

/* The cosine that is in a cell's flux already. In a corner or on a curve, the witness has landed at
 * another slant than the path's surface has. Elsewhere its own is only less precise. */
INLINE Floats cosine_of_flux(Vecs normal, const Witnesses *witnesses) {
    Floats here = absolute(dot(witnesses->direction, normal));
    return choose(absolute(here - witnesses->cosine) < 0.02F, maximum(here, splat(1e-3F)),
                  maximum(witnesses->cosine, 0.25F * here));
}

/* The path must see the witness on its way in, a little before it landed. */
APART void gather_from(const FlatWorld *world, const FlatCaustics *caustics, const PhotonMap *map,
                       const Gatherers *paths, const Motion *motion, Mask chosen,
                       ShadowQueue *queue) {
    const Surface *surface = paths->bsdf->surface;
    Moments moments = moments_at(caustics, paths->time, motion->moves);
    Rays site =
        in_middle_of(&moments, motion, paths->time, (Rays){surface->point, surface->normal});
    GridCells cells = cells_around(&map->grid, site.origin, moments.tag);
    Findings found;
    chosen = look_into(caustics, map, &cells, paths, chosen, &found);
    if (!any(chosen)) return;
    Floats share = caustics->quantum * moments.count /
                   (cosine_of_flux(site.direction, &found.witnesses) *
                    area_in_cell(&map->grid, &cells, site.direction));
    Rays witness = from_middle_of(&moments, motion, paths->time,
                                  (Rays){add(site.origin, found.gap), found.witnesses.direction});
    Vecs gap = choose3(motion->moves, sub(witness.origin, surface->point), found.gap),
         way = add_scaled(gap, 0.5F * length(gap) + 0.02F * cells.size, witness.direction);
    queue_witnesses(world, paths, scale(found.quanta, share), witness.direction, way, chosen,
                    queue);
}

/* This and the next queue a shadow ray for each of the `chosen` paths that finds photons. Their
 * hits are those of the rays at `at`. */
INLINE void gather_on_surfaces(const FlatWorld *world, const FlatCaustics *caustics,
                               const RayQueue *rays, uint32_t at, const Gatherers *paths,
                               Mask chosen, ShadowQueue *queue) {
    Motion motion;
    open_motion(&motion, world, rays, at, chosen);
    Mask of_map[] = {[FINE_MAP] = chosen & paths->is_seen, [COARSE_MAP] = chosen & ~paths->is_seen};
    for (size_t map = FINE_MAP; map <= COARSE_MAP; map++)
        if (any(of_map[map]))
            gather_from(world, caustics, &caustics->maps[map], paths, &motion, of_map[map], queue);
}

/* The ray goes a little past the witness, whose place may have been rounded through a wall. */
APART void gather_in_fog(const FlatWorld *world, const FlatView *view, const RayQueue *rays,
                         uint32_t at, const Gatherers *paths, Mask chosen, ShadowQueue *queue) {
    const FlatCaustics *caustics = view->caustics;
    Moments moments = moments_at(caustics, paths->time, (Mask){0});
    GridCells cells =
        fog_cells_around(world, view, paths->bsdf->surface->point, load_words(&rays->shape[at]),
                         moments.tag, paths->is_seen, chosen);
    Findings found;
    chosen = look_into(caustics, &caustics->maps[FOG_MAP], &cells, paths, chosen, &found);
    if (!any(chosen)) return;
    queue_witnesses(world, paths, scale(found.quanta, caustics->quantum * moments.count),
                    found.witnesses.direction,
                    add_scaled(found.gap, 0.03F * cells.size, unit(found.gap)), chosen, queue);
}

/* For the vector of paths whose rays are at `at`, of which those that are `chosen` are at
 * receivers. */
INLINE void gather_photons(const FlatWorld *world, const FlatView *view, const RayQueue *rays,
                           uint32_t at, const Paths *paths, const Bsdf *bsdf, Mask chosen,
                           uint32_t depth, ShadowQueue *queue) {
    Gatherers gatherers = {paths->throughput,
                           paths->time,
                           paths->slot,
                           paths->history == HISTORY_SHARP,
                           sampler_of(paths),
                           bsdf,
                           depth,
                           view->max_depth ? view->max_depth - depth - 1 : UINT32_MAX};
    Mask in_fog = chosen & (bsdf->materials->kind == MATERIAL_FOG);
    if (any(in_fog)) gather_in_fog(world, view, rays, at, &gatherers, in_fog, queue);
    if (any(chosen & ~in_fog))
        gather_on_surfaces(world, view->caustics, rays, at, &gatherers, chosen & ~in_fog, queue);
}

/* What may lie between a path and its witness. */
enum { CLEAR_TO_WITNESS = TRAIT_TRANSMISSIVE | TRAIT_HIDDEN_FROM_SHADOWS | TRAIT_SHEER };

/* For the rays that the tracer's probes stand for, each of which has hit glass. A wall may be there
 * too. */
static void look_past_glass(const FlatWorld *world, Tracer *tracer, const uint32_t *sources,
                            RayQueue *rays) {
    search_for_all(world, stream_of(tracer), &tracer->probes);
    for (uint32_t i = 0; i < tracer->probes.count; i++) {
        const HitList *list = &stream_of(tracer)->lists[i];
        bool is_clear = true;
        for (uint32_t j = 0; j < list->count; j++)
            is_clear &= (material_of_hit(world, &list->hits[j])->traits & CLEAR_TO_WITNESS) != 0;
        if (is_clear) rays->shape[sources[i]] = NO_SHAPE;
    }
    tracer->probes.count = 0;
}

/* Leaves those of the queue's rays with a hit that something opaque blocks. */
APART void look_for_witnesses(const FlatWorld *world, Tracer *tracer, RayQueue *rays) {
    search_world(world, stream_of(tracer), rays, (Search){.any_hit = true});
    RayQueue *probes = &tracer->probes;
    uint32_t sources[TAPE_POINTS];
    probes->count = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        uint32_t bits = lanes_with_traits(world, rays, at, bits_of(hit_something_at(rays, at)),
                                          CLEAR_TO_WITNESS);
        if (!bits) continue;
        move_rays(world, probes, probes->count, rays, at, bits);
        store_packed(&sources[probes->count], lane_numbers() + at, bits);
        probes->count += count_bits(bits);
        if (probes->count + LANES > TAPE_POINTS) look_past_glass(world, tracer, sources, rays);
    }
    if (probes->count) look_past_glass(world, tracer, sources, rays);
}

/* Adds the light of the queued rays that see their witnesses, and empties the queue. */
APART void trace_to_witnesses(const FlatWorld *world, Workspace *space) {
    ShadowQueue *queue = &space->gathered;
    look_for_witnesses(world, &space->tracer, &queue->rays);
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        add_light(space, load_words(&queue->slot[at]), missed_at(&queue->rays, at),
                  load3(queue->contribution, at));
    queue->rays.count = 0;
}
