/* The share of its light that gets to a shadow catcher. It is a ratio over a few probes toward the
 * sky and the lights, so where none of them is blocked it is 1 and has no noise. Photons add to
 * what arrives, and may take it above 1. */
#pragma once

#include "kernel/camera.h"
#include "kernel/catcher/probes.h"
#include "kernel/lights/mis.h"
#include "kernel/lights/targets.h"
#include "kernel/photons/gather.h"

/* Of the paths at these places in their queue. */
INLINE Sampler gather_sampler(const PathQueue *paths, Mask live, Words places) {
    places &= (Words)live;
    return (Sampler){paths->tables, gather_words(paths->pixel_key, places),
                     gather_words(paths->sample, places)};
}

/* What photons need of the paths of the caught rays at `at`, as they get to their catchers. */
INLINE Paths caught_paths(const FlatWorld *world, const Workspace *space, uint32_t at) {
    const PathQueue *queue = &space->paths;
    const RayQueue *rays = &space->caught.rays;
    Words places = (Words)lanes_in_use(at, rays->count) & load_words(&space->caught.path[at]);
    Paths paths = new_paths(queue->tables);
    paths.rays = load_rays(rays, at);
    paths.time = load_time(world, rays, at);
    paths.slot = gather_words(queue->slot, places);
    paths.pixel_key = gather_words(queue->pixel_key, places);
    paths.sample = gather_words(queue->sample, places);
    paths.history = gather_words(queue->history, places);
    paths.throughput = gather3(queue->throughput, places);
    if (has_absorption(world))
        paths.throughput = mul(paths.throughput,
                               transmittance_through(gather3(queue->absorption, places),
                                                     gather_floats(queue->rays.distance, places)));
    return paths;
}

/* This and the next are for the vector of caught rays at `at`. */
static void queue_probes(const FlatWorld *world, const FlatView *view, const Surface *surface,
                         uint32_t at, uint32_t depth, Workspace *space) {
    CaughtQueue *caught = &space->caught;
    Mask live = lanes_in_use(at, caught->rays.count);
    Sampler sampler = gather_sampler(&space->paths, live, load_words(&caught->path[at]));
    Receivers receivers = {point_before(surface), surface->normal};
    Floats time = load_time(world, &caught->rays, at);
    Probe probes[MOST_PROBES];
    Vecs clear;
    uint32_t count = draw_probes(world, view, &receivers, sampler, time, depth, probes, &clear);
    for (uint32_t lane = 0; lane < LANES && live[lane]; lane++)
        caught->unshadowed[at + lane] = caught->arrived[at + lane] =
            (Float4){clear.x[lane], clear.y[lane], clear.z[lane], 0};
    for (uint32_t i = 0; i < count; i++) {
        ShadowRays shadows = {{receivers.point, probes[i].direction},
                              time,
                              probes[i].reach,
                              sample_seed(sampler, depth + i, DIM_CATCHER_LIGHT),
                              .contribution = probes[i].light,
                              .slot = lane_numbers() + at,
                              .target = probes[i].target};
        Mask has_photons = live & probes[i].has_photons;
        queue_shadow_rays(world, &caught->probes[0], &shadows, live & ~has_photons);
        if (any(has_photons)) queue_shadow_rays(world, &caught->probes[1], &shadows, has_photons);
    }
}

/* For the catchers that camera rays have hit. A shadow that the picture's edge cut off would show
 * that edge on any page. A ray's place is taken as the shutter opens. */
APART Floats faded_share(const FlatCamera *camera, const Shading *hit, Mask live) {
    Floats width = splat(0), shown = splat(1);
    for (uint32_t bits = bits_of(live); bits; bits &= bits - 1) {
        const FlatMaterial *material = hit->records.at[__builtin_ctz(bits)];
        width[__builtin_ctz(bits)] = material->fields->fade;
    }
    if (!any(width > 0)) return splat(0);
    Vecs place = place_in_picture(camera, sub(hit->surface.point, splat3(camera->position)));
    for (size_t i = 0; i < 2; i++) {
        /* The outermost pixels are wholly clear. */
        Floats inside = minimum(component(place, i), camera->size[i] - component(place, i)) - 1;
        shown *= smooth_step(
            clamp(inside / (width * fminf(camera->size[0], camera->size[1])), splat(0), splat(1)));
    }
    return zero_unless(width > 0, 1 - shown);
}

/* It gathers as a white matte surface would. */
APART void gather_on_catchers(const FlatWorld *world, const FlatView *view, const Surface *surface,
                              uint32_t at, uint32_t depth, Workspace *space) {
    const RayQueue *rays = &space->caught.rays;
    Paths paths = caught_paths(world, space, at);
    Materials white = {.kind = splat_word(MATERIAL_LAMBERTIAN), .color = grey(splat(1))};
    Bsdf bsdf;
    bsdf_open(&bsdf, surface, &white, paths.rays.direction, splat(1), (Mask){0});
    Gatherers gatherers = {white.color,
                           paths.time,
                           lane_numbers() + at,
                           paths.history == HISTORY_SHARP,
                           sampler_of(&paths),
                           &bsdf,
                           depth,
                           UINT32_MAX};
    uint32_t before = space->gathered.rays.count;
    gather_on_surfaces(world, view->caustics, rays, at, &gatherers, lanes_in_use(at, rays->count),
                       &space->gathered);
    if (space->gathered.rays.count == before) return;
    Receivers receivers = {point_before(surface), surface->normal};
    store3(space->caught.full, at,
           full_light(world, view, &receivers, gatherers.sampler, paths.time, depth));
    Vecs behind = sky_radiance(depth == 0 ? &view->backdrop : &view->sky,
                               registers_of(&space->tracer), paths.rays.direction);
    paths.sight = load_sight(world, rays, at);
    if (world->lights.sun_count)
        behind = add(behind, sunlight(&world->lights, last_bounce_of(&paths, NULL)));
    store(&space->caught.behind[at], sum_of(behind));
}

INLINE void add_up_probes(const ShadowQueue *probes, Float4 *sums) {
    for (uint32_t i = 0; i < probes->rays.count; i++)
        if (probes->rays.shape[i] == NO_SHAPE) sums[probes->slot[i]] += contribution_at(probes, i);
}

/* This and the next two empty their queues, and return how many rays those had. */
static uint32_t trace_probes(const FlatWorld *world, ShadowQueue *probes, OpacityRule rule,
                             Workspace *space) {
    CaughtQueue *caught = &space->caught;
    uint32_t count = probes->rays.count;
    if (count == 0) return 0;
    for (uint32_t at = 0; at < count; at += LANES)
        store_words(&probes->rays.shape[at], splat_word(NO_SHAPE));
    if (world->lights.flags & LIGHT_COVERED) finish_at_targets(world, space, probes, false);
    add_up_probes(probes, caught->unshadowed);
    transmit(world, &space->tracer, probes, rule);
    add_up_probes(probes, caught->arrived);
    probes->rays.count = 0;
    return count;
}

INLINE uint32_t trace_all_probes(const FlatWorld *world, Workspace *space) {
    uint32_t count = trace_probes(world, &space->caught.probes[0], TRANSMIT_TO_CATCHER, space);
    return count + trace_probes(world, &space->caught.probes[1], TRANSMIT_BESIDE_PHOTONS, space);
}

INLINE uint32_t add_up_caustics(const FlatWorld *world, Workspace *space) {
    ShadowQueue *queue = &space->gathered;
    uint32_t count = queue->rays.count;
    memset(space->caught.caustic, 0, space->caught.rays.count * sizeof(Float4));
    if (count == 0) return 0;
    look_for_witnesses(world, &space->tracer, &queue->rays);
    add_up_probes(queue, space->caught.caustic);
    queue->rays.count = 0;
    return count;
}

/* Traces the probes if they leave no room for another vector's, and counts them. */
INLINE uint32_t make_room_for_probes(const FlatWorld *world, Workspace *space) {
    const ShadowQueue *probes = space->caught.probes;
    return probes[0].rays.count + probes[1].rays.count > MAX_BATCH_PATHS - MOST_PROBES * LANES
               ? trace_all_probes(world, space)
               : 0;
}

/* A colour that the light lacks would never be shadowed, so each has a trace of grey. */
INLINE Float4 with_trace_of_grey(Float4 light) {
    return light + (1e-4F * (light[0] + light[1] + light[2]) + 1e-30F);
}

INLINE Float4 full_light_at(const CaughtQueue *caught, uint32_t at) {
    return with_trace_of_grey(
        (Float4){caught->full[0][at], caught->full[1][at], caught->full[2][at], 0});
}

/* Takes each path's share up to 1, and leaves the light beyond that in `caustic`. */
INLINE void shade_caught(CaughtQueue *caught, bool has_caustics, PathQueue *paths) {
    for (uint32_t i = 0; i < caught->rays.count; i++) {
        Float4 share =
            with_trace_of_grey(caught->arrived[i]) / with_trace_of_grey(caught->unshadowed[i]);
        if (has_caustics && greatest_channel(caught->caustic[i]) > 0) {
            Float4 full = full_light_at(caught, i),
                   light = share * full + with_trace_of_grey(caught->caustic[i]),
                   kept = float4_min(light, full);
            share = kept / full;
            caught->caustic[i] = light - kept;
        }
        share = float4_min(share, (Float4){1, 1, 1, 1});
        if (caught->faded[i] > 0) {
            share = 1 - (1 - share) * (1 - caught->faded[i]);
            caught->caustic[i] *= 1 - caught->faded[i];
        }
        scale_one(paths->throughput, caught->path[i], share);
    }
}

/* For paths that have their hits behind the catchers. What is there may be far brighter than the
 * light on the catcher, so a focus adds no more to it than it would to a white floor. Only the
 * sky's radiance is known by now, and anything else counts as at least white. */
APART void brighten_caught(const FlatWorld *world, const CaughtQueue *caught, PathQueue *paths) {
    for (uint32_t i = 0; i < caught->rays.count; i++) {
        if (!(greatest_channel(caught->caustic[i]) > 0)) continue;
        uint32_t path = caught->path[i];
        bool sees_only_sky = paths->rays.shape[path] == NO_SHAPE && !has_glow(world);
        Float4 full = full_light_at(caught, i);
        float all = full[0] + full[1] + full[2],
              behind = fmaxf(caught->behind[i], sees_only_sky ? 1e-20F : 3);
        scale_one(paths->throughput, path,
                  1 + caught->caustic[i] * (all / full) / fmaxf(all, behind));
    }
}
