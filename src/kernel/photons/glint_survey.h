/* Follows paths from the camera through mirrors and glass, to see how near they come to a light. */
#pragma once

#include "kernel/integrator.h"

enum { GLINT_DEPTH = 8 };

/* The sine of the angle by which a ray may miss, and still say something about a glint. */
#define WIDEST_MISS 0.5F

/* In the light's radii; infinite if it is far off, or the ray ends well short of it. */
INLINE Floats miss_of(const GlintLights *all, Rays rays, Floats reach) {
    Floats least = splat(INFINITY);
    for (uint32_t i = 0; i < all->count; i++) {
        bool is_sun = all->lights[i].is_sun;
        Vecs place = splat3(all->lights[i].place),
             toward = is_sun ? place : sub(place, rays.origin);
        Floats along = dot(toward, rays.direction),
               aside = length(add_scaled(toward, -along, rays.direction));
        Mask counts =
            (aside < WIDEST_MISS * along) &
            (reach >= (is_sun ? splat(INFINITY) : along - aside - 2 * all->lights[i].radius));
        least = choose(counts, minimum(aside / all->lights[i].radius, least), least);
    }
    return least;
}

/* It keeps the paths that have hit a surface. */
static void note_misses(const FlatWorld *world, const GlintLights *lights, PathQueue *queue,
                        float *misses) {
    uint32_t kept = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Floats miss = miss_of(lights, load_rays(&queue->rays, at), load(&queue->rays.distance[at]));
        for (uint32_t bits =
                 misses ? bits_of(lanes_in_use(at, queue->rays.count) & (miss < INFINITY)) : 0;
             bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits), slot = queue->slot[at + lane];
            misses[slot] = fminf(misses[slot], miss[lane]);
        }
        kept = move_paths(world, queue, kept, at, bits_of(hit_surface_at(&queue->rays, at)));
    }
    queue->rays.count = kept;
}

static void pass_casters(const FlatWorld *world, uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        const Shading *hit =
            shading_at(world, &queue->rays, at, registers_of(&space->tracer), hits);
        Mask live = lanes_in_use(at, count) & may_cast(&hit->materials);
        if (!any(live)) continue;
        Paths paths = load_paths(world, queue, at);
        Scatterer scatterer;
        open_scatterer(&scatterer, world, space, at, &paths, hit, live);
        live &= bounce(world, &scatterer, splat(0), depth, false, &paths).is_delta;
        kept = store_paths(world, queue, kept, &paths, bits_of(live));
    }
    queue->rays.count = kept;
}

/* Gives each path the least by which it missed, after a bounce. */
static void survey_glints(const FlatWorld *world, const FlatView *view, const Batch *batch,
                          void *workspace, const GlintLights *lights, float *misses) {
    Workspace *space = workspace;
    start_paths(world, view, batch, false, space);
    for (uint32_t slot = 0; slot < space->paths.rays.count; slot++) misses[slot] = INFINITY;
    for (uint32_t depth = 0; depth < GLINT_DEPTH && space->paths.rays.count > 0; depth++) {
        advance_paths(world, NULL, 0, depth, space);
        note_misses(world, lights, &space->paths, depth ? misses : NULL);
        pass_casters(world, depth, space);
    }
}
