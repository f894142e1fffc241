/* Pictures of what the camera sees, rather than of its light. */
#pragma once

#include "kernel/flow.h"
#include "kernel/integrator.h"

/* The mirrors and glass that a guide for the denoiser looks through. */
enum { MOST_GUIDE_BOUNCES = 8 };

/* That of the outermost instance around the hit that has one, or else the shape's own. */
static Tag tag_of_hit(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    const FlatGeometry *geometry = world->top;
    for (uint32_t level = 0; level < world->levels && queue->instance_path[level][at]; level++) {
        uint32_t index = queue->instance_path[level][at] - 1,
                 tag = tag_at(geometry, KIND_INSTANCE, index);
        if (tag) return tag;
        geometry = instance_at(geometry, index)->geometry;
    }
    return tag_at(geometry, ref_kind(queue->shape[at]), shape_index(queue->shape[at]));
}

INLINE uint32_t id_of_hit(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    Tag tag = tag_of_hit(world, queue, at);
    return tag ? tag - 1 : 0;
}

/* A panorama has no axis, so its depth is the distance. */
INLINE Floats depths_of(const FlatWorld *world, const FlatView *view, Rays rays, Floats distance) {
    const FlatCamera *camera = &view->camera;
    Vecs axis = camera->projection == PROJECT_PANORAMA ? rays.direction : splat3(camera->forward);
    Vecs way = add_scaled(sub(rays.origin, splat3(camera->position)), distance, rays.direction);
    return dot(way, axis) * world->unit;
}

INLINE Floats ids_of(const FlatWorld *world, const RayQueue *rays, uint32_t at, Mask seen) {
    Floats ids = {0};
    for (uint32_t bits = bits_of(seen); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        ids[lane] = (float)id_of_hit(world, rays, at + lane);
    }
    return ids;
}

/* A guide has the values of a pass. */
static RtPass pass_of(const FlatView *view) {
    if (view->pass == PASS_GUIDE_NORMAL) return RT_PASS_NORMAL;
    return view->pass == PASS_GUIDE_ALBEDO ? RT_PASS_ALBEDO : (RtPass)view->pass;
}

/* The value of each pass, for the rays from `at` on. It counts in the lanes that are `seen`. */
INLINE Vecs value_of_hits(const FlatWorld *world, const FlatView *view, const RayQueue *rays,
                          uint32_t at, Mask seen, const Shading *hit, const Paths *paths) {
    switch (pass_of(view)) {
    case RT_PASS_DEPTH: return grey(depths_of(world, view, paths->rays, load(&rays->distance[at])));
    case RT_PASS_NORMAL: return hit->surface.shading;
    case RT_PASS_ALBEDO:
        return mul(paths->throughput, material_albedo(&hit->materials, &hit->surface));
    case RT_PASS_ID: return grey(ids_of(world, rays, at, seen));
    case RT_PASS_FLOW: return flow_of_hits(world, view, rays, at, seen, hit->surface.point);
    case RT_PASSES: break;
    }
    __builtin_unreachable();
}

/* Each path ends and puts its surface's value in its slot, unless it `looks_through` that. */
static void note_surfaces(const FlatWorld *world, const FlatView *view, uint32_t depth,
                          bool looks_through, Workspace *space) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        const Shading *hit =
            shading_at(world, &queue->rays, at, registers_of(&space->tracer), hits);
        Paths paths = load_paths(world, queue, at);
        Mask seen = hit_something_at(&queue->rays, at);
        Floats distance = load(&queue->rays.distance[at]);
        Scatterer scatterer;
        if (looks_through) open_scatterer(&scatterer, world, space, at, &paths, hit, seen);
        uint32_t go_on = looks_through ? bits_of(seen & bsdf_is_specular(&scatterer.bsdf)) : 0;
        Vecs value = value_of_hits(world, view, &queue->rays, at, seen, hit, &paths);
        for (uint32_t bits = bits_of(seen) & ~go_on; bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            Float4 *slot = &space->light[paths.slot[lane]];
            Float4 glow = view->pass == PASS_GUIDE_ALBEDO ? *slot : (Float4){0, 0, 0, (*slot)[3]};
            *slot = glow + (Float4){value.x[lane], value.y[lane], value.z[lane], 0};
        }
        if (!go_on) continue;
        if (view->plate.shows_in_glass) note_obstructions(space, paths.slot, hit, seen, seen);
        bounce(world, &scatterer, distance, depth, false, &paths);
        kept = store_paths(world, queue, kept, &paths, go_on);
    }
    queue->rays.count = kept;
}

/* A guide meets fog, its glow and the sky as the light does, so that its detail is the picture's.
 */
static void trace_guides(const FlatWorld *world, const FlatView *view, const Batch *batch,
                         Workspace *space) {
    RayQueue *rays = &space->paths.rays;
    if (view->plate.shows_in_glass) open_see_through(space);
    for (uint32_t depth = 0; rays->count > 0; depth++) {
        advance_paths(world, NULL, batch->samples, depth, space);
        if (has_glow(world) && view->pass == PASS_GUIDE_ALBEDO)
            take_glow(world, NULL, depth, false, space);
        if (depth == 0 && view->transparent) note_coverage(world, space);
        if (view->pass == PASS_GUIDE_ALBEDO && may_see_backdrop(world, view, depth))
            meet_backdrop(view, batch, depth, space);
        if (view->pass == PASS_GUIDE_ALBEDO) end_missed_paths(world, view, depth, space);
        note_surfaces(world, view, depth,
                      depth < MOST_GUIDE_BOUNCES && depth + 1 != view->max_depth, space);
    }
    for (uint32_t i = 0; i < batch->pixel_count * batch->samples; i++)
        space->light[i] = float4_min(space->light[i], (Float4){1, 1, 1, 1});
}

/* For camera rays, which are in the order of their slots. Each has the albedo of one part of its
 * mix, and gets the mean of all. */
APART void blend_albedos(const FlatWorld *world, Workspace *space) {
    const RayQueue *rays = &space->paths.rays;
    for (uint32_t first = 0; first < rays->count; first += TAPE_POINTS) {
        Vecs colors[TAPE_VECTORS] = {0};
        Points mixed =
            blend_colors(world, rays, first, BLEND_ALBEDO, registers_of(&space->tracer), colors);
        for (; mixed; mixed &= mixed - 1) {
            uint32_t point = (uint32_t)__builtin_ctzll(mixed);
            for (size_t i = 0; i < 3; i++)
                space->light[first + point][i] = component(colors[point / LANES], i)[point % LANES];
        }
    }
}

/* Of the first surface that the picture shows. A pass that is taken at the centre is of the moment
 * when the shutter opens. */
static void trace_surfaces(const FlatWorld *world, const FlatView *view, const Batch *batch,
                           Workspace *space) {
    RayQueue *rays = &space->paths.rays;
    FlatWorld clear = *world;
    clear.fog = NULL;
    if (view->is_taken_at_center) memset(rays->time, 0, sizeof rays->time);
    for (uint32_t i = 0; i < rays->count; i++) space->light[i] += view->pass_background;
    if (view->pass == RT_PASS_FLOW) note_flow_of_sky(view, rays, space->light);
    OpacityRule rule = view->is_taken_at_center ? STOP_BY_HALF : STOP_BY_CHANCE;
    find_surfaces(&clear, batch->samples, rule, 0, 0, space);
    if (has_catchers(world)) pass_catchers(&clear, NULL, rule, 0, space);
    uint32_t count = rays->count;
    note_surfaces(&clear, view, 0, false, space);
    rays->count = count;
    if (has_mixes(world) && pass_of(view) == RT_PASS_ALBEDO) blend_albedos(&clear, space);
}

/* As trace_batch, for any pass but the light. */
static void trace_pass(const FlatWorld *world, const FlatView *view, const Batch *batch,
                       void *workspace, Float4 *sums) {
    Workspace *space = workspace;
    start_paths(world, view, batch, false, space);
    if (view->pass >= PASS_GUIDE_NORMAL)
        trace_guides(world, view, batch, space);
    else
        trace_surfaces(world, view, batch, space);
    sum_samples(batch, space->light, sums);
}
