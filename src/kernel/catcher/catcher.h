/* Shadow catchers. A ray goes straight on through one, and loses the share of the light that other
 * things keep from it there. That share is a ratio over a few probes toward the sky and the lights,
 * so where none of them is blocked, nothing is lost and there is no noise. */
#pragma once

#include "kernel/catcher/probes.h"
#include "kernel/lights/targets.h"

/* That a ray goes through in one bounce. Behind the last it finds the sky. */
enum { MOST_CATCHERS = 16 };

static void gather_caught(const FlatWorld *world, const RayQueue *rays, CaughtQueue *caught) {
    uint32_t to = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        uint32_t bits =
            lanes_with_traits(world, rays, at, bits_of(hit_surface_at(rays, at)), TRAIT_CATCHER);
        move_rays(world, &caught->rays, to, rays, at, bits);
        move_hits(world, &caught->rays, to, rays, at, bits);
        pack_words(caught->path, to, lane_numbers() + at, bits);
        to += count_bits(bits);
    }
    caught->rays.count = to;
}

/* Of the paths at these places in their queue. */
INLINE Sampler gather_sampler(const PathQueue *paths, Mask live, Words places) {
    places &= (Words)live;
    return (Sampler){paths->tables, gather_words(paths->pixel_key, places),
                     gather_words(paths->sample, places)};
}

/* For the vector of caught rays at `at`. */
static void queue_probes(const FlatWorld *world, const FlatSky *sky, const Surface *surface,
                         uint32_t at, uint32_t depth, Workspace *space) {
    CaughtQueue *caught = &space->caught;
    Mask live = lanes_in_use(at, caught->rays.count);
    Sampler sampler = gather_sampler(&space->paths, live, load_words(&caught->path[at]));
    Receivers receivers = {point_before(surface), surface->normal};
    Floats time = load_time(world, &caught->rays, at);
    Probe probes[MOST_PROBES];
    uint32_t count = draw_probes(world, sky, &receivers, sampler, time, depth,
                                 registers_of(&space->tracer), probes);
    for (uint32_t i = 0; i < count; i++) {
        ShadowRays shadows = {{receivers.point, probes[i].direction},
                              time,
                              probes[i].reach,
                              sample_seed(sampler, depth + i, DIM_CATCHER_LIGHT),
                              .contribution = probes[i].light,
                              .slot = lane_numbers() + at,
                              .target = probes[i].target};
        queue_shadow_rays(world, &caught->probes, &shadows, live);
    }
}

INLINE void add_up_probes(const ShadowQueue *probes, Float4 *sums) {
    for (uint32_t i = 0; i < probes->rays.count; i++)
        if (probes->rays.shape[i] == NO_SHAPE) sums[probes->slot[i]] += contribution_at(probes, i);
}

/* Empties the queue of probes, and returns how many it had. */
static uint32_t trace_probes(const FlatWorld *world, Workspace *space) {
    CaughtQueue *caught = &space->caught;
    ShadowQueue *probes = &caught->probes;
    uint32_t count = probes->rays.count;
    for (uint32_t at = 0; at < count; at += LANES)
        store_words(&probes->rays.shape[at], splat_word(NO_SHAPE));
    if (world->lights.flags & LIGHT_COVERED) finish_at_targets(world, space, probes, false);
    add_up_probes(probes, caught->unshadowed);
    transmit(world, &space->tracer, probes, TRANSMIT_TO_CATCHER);
    add_up_probes(probes, caught->arrived);
    probes->rays.count = 0;
    return count;
}

/* A colour that the light lacks would never be shadowed, so each has a trace of grey. */
INLINE Float4 with_trace_of_grey(Float4 light) {
    return light + (1e-4F * (light[0] + light[1] + light[2]) + 1e-30F);
}

INLINE void darken_caught(const CaughtQueue *caught, PathQueue *paths) {
    for (uint32_t i = 0; i < caught->rays.count; i++) {
        Float4 share =
            with_trace_of_grey(caught->arrived[i]) / with_trace_of_grey(caught->unshadowed[i]);
        scale_one(paths->throughput, caught->path[i], float4_min(share, (Float4){1, 1, 1, 1}));
    }
}

/* For the vector of caught rays at `at`. Glass that stands on a catcher is its path's next hit, and
 * the other rays go on behind it. */
static void go_onward(const FlatWorld *world, const Surface *surface, uint32_t at,
                      Workspace *space) {
    const CaughtQueue *caught = &space->caught;
    OnwardQueue *onward = &space->onward;
    Mask live = lanes_in_use(at, caught->rays.count);
    Words path = (Words)live & load_words(&caught->path[at]);
    uint32_t bits = bits_of(live), to = onward->rays.count;
    for (uint32_t lane = 0; caught->rays.has_joints && lane < LANES && live[lane]; lane++) {
        Beneath *beneath = beneath_path(space, path[lane]);
        if (!beneath) continue;
        set_hit(world, &space->paths.rays, path[lane], (Hit[]){take_from_beneath(beneath)});
        bits ^= 1U << lane;
    }
    Rays before = load_rays(&caught->rays, at), after = {point_behind(surface), before.direction};
    store_rays(world, &onward->rays, to, after, load_time(world, &caught->rays, at), bits);
    pack_floats(onward->travelled, to, dot(sub(after.origin, before.origin), before.direction),
                bits);
    pack_words(onward->path, to, path, bits);
    pack_words(onward->slot, to, gather_words(space->paths.slot, path), bits);
    onward->rays.count += count_bits(bits);
}

/* Darkens the caught paths if there is a `sky`, and fills the onward queue. Counts the probes. */
static uint32_t leave_catchers(const FlatWorld *world, const FlatSky *sky, uint32_t depth,
                               Workspace *space) {
    CaughtQueue *caught = &space->caught;
    memset(caught->unshadowed, 0, caught->rays.count * sizeof(Float4));
    memset(caught->arrived, 0, caught->rays.count * sizeof(Float4));
    space->onward.rays.count = 0;
    Shading hits[TAPE_VECTORS];
    uint32_t traced = 0;
    for (uint32_t at = 0; at < caught->rays.count; at += LANES) {
        const Surface *surface =
            &shading_at(world, &caught->rays, at, registers_of(&space->tracer), hits)->surface;
        if (sky) queue_probes(world, sky, surface, at, depth, space);
        go_onward(world, surface, at, space);
        if (caught->probes.rays.count > MAX_BATCH_PATHS - MOST_PROBES * LANES)
            traced += trace_probes(world, space);
    }
    traced += trace_probes(world, space);
    darken_caught(caught, &space->paths);
    return traced;
}

/* Fog has no memory, so behind a catcher a ray may draw its way through it anew. */
static void trace_onward(const FlatWorld *world, OpacityRule rule, uint32_t depth,
                         Workspace *space) {
    OnwardQueue *onward = &space->onward;
    RayQueue *rays = &onward->rays;
    for (uint32_t at = 0; (has_cutouts(world) || world->fog) && at < rays->count; at += LANES) {
        Sampler sampler = gather_sampler(&space->paths, lanes_in_use(at, rays->count),
                                         load_words(&onward->path[at]));
        store(&onward->cutout_draws[at], sample_1d(sampler, depth, DIM_CATCHER_CUTOUT));
        store(&rays->optical_depth[at],
              sample_optical_depth(sample_1d(sampler, depth, DIM_CATCHER_FREE_PATH)));
        store_words(&rays->seed[at], sample_seed(sampler, depth, DIM_CATCHER_FREE_PATH));
    }
    find_hits(
        world, &space->tracer, rays, 0,
        &(Query){rule, onward->cutout_draws, .slots = onward->slot, .beneath = space->beneath});
    if (world->fog) find_fog_hits(world, stream_of(&space->tracer), rays);
}

/* Gives the caught paths their new hits, or none if these were the `last`. Returns whether any has
 * one. */
static bool return_onward(const FlatWorld *world, const OnwardQueue *onward, bool last,
                          RayQueue *rays) {
    bool any_hit = false;
    for (uint32_t i = 0; i < onward->rays.count; i++) {
        uint32_t path = onward->path[i];
        Hit hit = last ? (Hit){.shape = NO_SHAPE} : hit_at(world, &onward->rays, i);
        set_hit(world, rays, path, &hit);
        set_joint_offset(rays, path, joint_offset_at(&onward->rays, i));
        rays->distance[path] = onward->travelled[i] + onward->rays.distance[i];
        any_hit |= hit.shape != NO_SHAPE;
    }
    return any_hit;
}

/* Afterwards no path's hit is a catcher. Passing one is no bounce, so a camera ray stays one.
 * Without a `sky` there are no shadows. Returns the number of rays that it took. */
APART uint32_t pass_catchers(const FlatWorld *world, const FlatSky *sky, OpacityRule rule,
                             uint32_t depth, Workspace *space) {
    RayQueue *rays = &space->paths.rays;
    uint32_t traced = 0, passed = 0;
    do {
        gather_caught(world, rays, &space->caught);
        if (space->caught.rays.count == 0) break;
        traced += leave_catchers(world, sky, depth + passed, space);
        traced += space->onward.rays.count;
        trace_onward(world, rule, depth + passed, space);
    } while (return_onward(world, &space->onward, ++passed == MOST_CATCHERS, rays));
    return traced;
}
