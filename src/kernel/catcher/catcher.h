/* Shadow catchers. A ray goes straight on through one, and keeps the share of the light that other
 * things let get there. */
#pragma once

#include "kernel/catcher/share.h"
#include "kernel/lights/emitters.h"
#include "kernel/lights/glimpses.h"

/* That a ray goes through in one bounce. Behind the last it finds the sky. */
enum { MOST_CATCHERS = 16 };

/* The way of one bounce's rays through catchers. */
typedef struct {
    OpacityRule rule;
    uint32_t depth;
    uint32_t passed, traced; /* catchers in a row, and rays */
    bool is_over;
} Catching;

/* Fills the caught queue. False if no path's hit is a catcher. */
static bool find_caught(const FlatWorld *world, const Catching *catching, Workspace *space) {
    if (catching->is_over) return false;
    const RayQueue *rays = &space->paths.rays;
    CaughtQueue *caught = &space->caught;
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
    return to > 0;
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
    pack_words(onward->rays.sight, to, load_sight(world, &caught->rays, at), bits);
    pack_words(onward->path, to, path, bits);
    pack_words(onward->slot, to, gather_words(space->paths.slot, path), bits);
    onward->rays.count += count_bits(bits);
}

/* Shades the caught paths if there is a `view`, and fills the onward queue. */
static void leave_catchers(const FlatWorld *world, const FlatView *view, Catching *catching,
                           Workspace *space) {
    CaughtQueue *caught = &space->caught;
    uint32_t depth = catching->depth + catching->passed;
    space->onward.rays.count = 0;
    space->onward.is_mirrored = false;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < caught->rays.count; at += LANES) {
        const Shading *hit =
            shading_at(world, &caught->rays, at, registers_of(&space->tracer), hits);
        const Surface *surface = &hit->surface;
        store(&caught->faded[at],
              view && catching->depth == 0
                  ? faded_share(&view->camera, hit, lanes_in_use(at, caught->rays.count))
                  : splat(0));
        if (view) queue_probes(world, view, surface, at, depth, space);
        if (view && view->caustics) gather_on_catchers(world, view, surface, at, depth, space);
        go_onward(world, surface, at, space);
        catching->traced += make_room_for_probes(world, space);
    }
    if (!view) return;
    catching->traced += trace_all_probes(world, space);
    if (view->caustics) catching->traced += add_up_caustics(world, space);
    shade_caught(caught, view->caustics, &space->paths);
}

/* The paths of the onward rays at `at`, as they set out on those. */
INLINE Paths onward_paths(const FlatWorld *world, const Workspace *space, uint32_t at,
                          Words places) {
    const OnwardQueue *onward = &space->onward;
    Paths paths = gather_paths(world, &space->paths, places);
    paths.rays = load_rays(&onward->rays, at);
    paths.sight = load_sight(world, &onward->rays, at);
    if (onward->is_mirrored) paths.pdf = paths.straight_run = splat(0);
    if (has_absorption(world))
        paths.throughput =
            mul(paths.throughput,
                transmittance_through(paths.absorption,
                                      gather_floats(space->paths.rays.distance, places)));
    return paths;
}

/* Light is lost from the catcher on, but MIS goes by the place where the path last bounced. */
APART void take_onward_glimpses(const FlatWorld *world, const FlatView *view, uint32_t depth,
                                Workspace *space) {
    const OnwardQueue *onward = &space->onward;
    RayQueue *copies = &space->glimpsed.rays;
    float *travelled = space->onward.glimpsed_travelled;
    open_glimpsed(space);
    for (uint32_t at = 0; at < onward->rays.count; at += LANES) {
        uint32_t bits = lanes_with_glimpses(&space->glimpses, at, onward->rays.count);
        if (!bits) continue;
        Words places = (Words)mask_of_lanes(bits) & load_words(&onward->path[at]);
        Paths paths = onward_paths(world, space, at, places);
        pack_floats(travelled, copies->count, load(&onward->travelled[at]), bits);
        add_glimpsed(world, &paths, gather_floats(space->paths.rays.mix_draw, places), at, bits,
                     space);
    }
    dim_glimpsed(world, depth, space);
    for (uint32_t i = 0; !onward->is_mirrored && i < copies->count; i++) {
        copies->distance[i] += travelled[i];
        for (size_t axis = 0; axis < 3; axis++)
            copies->origin[axis][i] -= travelled[i] * copies->direction[axis][i];
    }
    take_glimpsed_light(world, view, space);
}

/* Takes the light that the rays have a glimpse of, if there is a `view`. */
static void find_onward_surfaces(const FlatWorld *world, const FlatView *view, OpacityRule rule,
                                 uint32_t depth, Workspace *space) {
    OnwardQueue *onward = &space->onward;
    RayQueue *rays = &onward->rays;
    Glimpses *glimpses =
        open_glimpses(world, &space->glimpses, view ? TRAIT_EMITTING : 0, rays->count);
    for (uint32_t at = 0; (has_cutouts(world) || glimpses) && at < rays->count; at += LANES) {
        Sampler sampler = gather_sampler(&space->paths, lanes_in_use(at, rays->count),
                                         load_words(&onward->path[at]));
        store(&onward->cutout_draws[at], sample_1d(sampler, depth, DIM_CATCHER_CUTOUT));
    }
    find_hits(world, &space->tracer, rays, 0,
              &(Query){rule, onward->cutout_draws, .slots = onward->slot, .beneath = space->beneath,
                       .glimpses = glimpses});
    if (glimpses) take_onward_glimpses(world, view, depth, space);
}

/* Fog has no memory, so behind a catcher a ray may draw its way through it anew. */
static void stop_onward_in_fog(const FlatWorld *world, uint32_t depth, Workspace *space) {
    OnwardQueue *onward = &space->onward;
    RayQueue *rays = &onward->rays;
    RayStream *stream = stream_of(&space->tracer);
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Mask live = lanes_in_use(at, rays->count);
        Words path = (Words)live & load_words(&onward->path[at]);
        Sampler sampler = gather_sampler(&space->paths, live, path);
        draw_free_paths(world, stream, rays, at, gather3(space->paths.throughput, path),
                        sample_1d(sampler, depth, DIM_CATCHER_FREE_PATH));
        store_words(&rays->seed[at], sample_seed(sampler, depth, DIM_CATCHER_FREE_PATH));
    }
    find_fog_hits(world, stream, rays);
    for (uint32_t at = 0; has_colored_fog(world) && at < rays->count; at += LANES) {
        Vecs weights = weights_of_free_paths(world, stream, rays, at);
        for (uint32_t lane = 0; lane < LANES && at + lane < rays->count; lane++)
            scale_one(space->paths.throughput, onward->path[at + lane],
                      (Float4){weights.x[lane], weights.y[lane], weights.z[lane], 0});
    }
}

INLINE void trace_onward(const FlatWorld *world, const FlatView *view, OpacityRule rule,
                         uint32_t depth, Workspace *space) {
    find_onward_surfaces(world, view, rule, depth, space);
    if (world->fog) stop_onward_in_fog(world, depth, space);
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

/* Takes the caught rays to their next hits. */
APART void pass_caught(const FlatWorld *world, const FlatView *view, Catching *catching,
                       Workspace *space) {
    leave_catchers(world, view, catching, space);
    catching->traced += space->onward.rays.count;
    trace_onward(world, view, catching->rule, catching->depth + catching->passed, space);
    catching->is_over = !return_onward(world, &space->onward, ++catching->passed == MOST_CATCHERS,
                                       &space->paths.rays);
    /* Where the background is transparent, there is nothing to brighten. */
    if (view && view->caustics && !(view->transparent && catching->depth == 0))
        brighten_caught(world, &space->caught, &space->paths);
}

/* Afterwards no path's hit is a catcher. Passing one is no bounce, so a camera ray stays one.
 * Without a `view` there are no shadows. Returns the number of rays that it took. */
APART uint32_t pass_catchers(const FlatWorld *world, const FlatView *view, OpacityRule rule,
                             uint32_t depth, Workspace *space) {
    Catching catching = {.rule = rule, .depth = depth};
    while (find_caught(world, &catching, space)) pass_caught(world, view, &catching, space);
    return catching.traced;
}
