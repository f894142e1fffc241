/* Shadow catchers. A ray goes straight on through one, and loses the share of the light that other
 * things keep from it there. That share is a ratio over a few rays toward the sky and the lights,
 * so where none of them is blocked, nothing is lost and there is no noise. */
#pragma once

#include "kernel/catcher/probe_trace.h"
#include "kernel/catcher/probes.h"

/* That a ray goes through in one bounce. Behind the last it finds the sky. */
enum { MOST_CATCHERS = 16 };

/* Copies the rays whose hit is a catcher to `caught`. Each has its path's weight for its
 * `contribution`, and its place in the queue for its `slot`. */
static void gather_caught(const FlatWorld *world, const PathQueue *paths, ShadowQueue *caught) {
    const RayQueue *rays = &paths->rays;
    uint32_t to = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Mask hit = lanes_in_use(at, rays->count) & ~missed_at(rays, at);
        if (!any(hit)) continue;
        Lookup lookup;
        look_up_hits(&lookup, world, rays, at, hit);
        uint32_t bits = bits_of(hit & (materials_at(&lookup).kind == MATERIAL_CATCHER));
        store_rays(world, &caught->rays, to, load_rays(rays, at), load_time(world, rays, at), bits);
        store_packed(&caught->rays.distance[to], load_words(&rays->distance[at]), bits);
        store_packed(&caught->rays.shape[to], lookup.shape, bits);
        for (uint32_t level = 0; level < world->levels; level++)
            store_packed(&caught->rays.instance_path[level][to],
                         load_words(&rays->instance_path[level][at]), bits);
        store_packed3(caught->contribution, to, load3(paths->throughput, at), bits);
        store_packed(&caught->slot[to], lane_numbers() + at, bits);
        to += count_bits(bits);
    }
    caught->rays.count = to;
}

INLINE Sampler sampler_of_caught(const Workspace *space, uint32_t at) {
    const ShadowQueue *caught = &space->skyward;
    Words path = (Words)lanes_in_use(at, caught->rays.count) & load_words(&caught->slot[at]);
    return (Sampler){space->paths.tables, gather_words(space->paths.pixel_key, path),
                     gather_words(space->paths.sample, path)};
}

/* For the vector of caught rays at `at`. */
static void queue_probes(const FlatWorld *world, const FlatSky *sky, const Surface *surface,
                         uint32_t at, uint32_t depth, Workspace *space) {
    const ShadowQueue *caught = &space->skyward;
    Mask live = lanes_in_use(at, caught->rays.count);
    Sampler sampler = sampler_of_caught(space, at);
    Receivers receivers = {leave_surface(surface, surface->normal).origin, surface->normal};
    Floats time = load_time(world, &caught->rays, at);
    Probe probes[MOST_PROBES];
    uint32_t count =
        draw_probes(world, sky, &receivers, sampler, time, depth, registers_of(space), probes);
    Vecs all = grey(splat(1e-30F)), weight = load3(caught->contribution, at);
    for (uint32_t i = 0; i < count; i++) all = add(all, probes[i].light);
    ShadowQueue *queue = &space->shadows;
    for (uint32_t i = 0; i < count; i++) {
        /* A colour that the light lacks would never be shadowed, so each has a trace of grey. */
        Vecs part = add(probes[i].light, grey(1e-4F * sum_of(probes[i].light))),
             whole = add(all, grey(1e-4F * sum_of(all)));
        Vecs contribution =
            mul(weight, (Vecs){part.x / whole.x, part.y / whole.y, part.z / whole.z});
        uint32_t to = queue->rays.count, bits = bits_of(live & (sum_of(contribution) > 0));
        store_rays(world, &queue->rays, to, (Rays){receivers.point, probes[i].direction}, time,
                   bits);
        store_packed(&space->reaches[to], (Words)probes[i].reach, bits);
        store_packed3(queue->contribution, to, contribution, bits);
        store_packed(&queue->slot[to], load_words(&caught->slot[at]), bits);
        store_packed(&queue->rays.seed[to], tracking_seed(sampler, depth + i, FOR_LIGHT), bits);
        queue->rays.count += count_bits(bits);
    }
}

/* Dims the caught paths, and restarts their rays behind the catcher. Counts the probes' rays. */
static uint32_t probe_catchers(const FlatWorld *world, const FlatSky *sky, uint32_t depth,
                               Workspace *space) {
    RayQueue *rays = &space->skyward.rays;
    Shading hits[TAPE_VECTORS];
    uint32_t traced = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        const Surface *surface = &shading_at(world, rays, at, registers_of(space), hits)->surface;
        if (sky) queue_probes(world, sky, surface, at, depth, space);
        store_packed3(rays->origin, at, leave_surface(surface, load3(rays->direction, at)).origin,
                      ALL_LANES);
        if (space->shadows.rays.count > MAX_BATCH_PATHS - MOST_PROBES * LANES)
            traced += trace_probes(world, space);
    }
    return traced + trace_probes(world, space);
}

/* Fog has no memory, so behind a catcher a ray may draw its way through it anew. */
INLINE void stop_caught_in_fog(const FlatWorld *world, uint32_t depth, Workspace *space) {
    ShadowQueue *caught = &space->skyward;
    for (uint32_t at = 0; at < caught->rays.count; at += LANES) {
        Words seed = mix(tracking_seed(sampler_of_caught(space, at), depth, FOR_PIXEL));
        store(&caught->rays.stamina[at], sample_optical_depth(uniform_of(seed)));
        store_words(&caught->rays.seed[at], mix(seed));
    }
    find_fog_hits(world, stream_of(space), &caught->rays);
}

/* Gives the caught paths their new rays and hits. Returns whether any has a hit. */
static bool return_caught(const FlatWorld *world, const ShadowQueue *caught, RayQueue *rays) {
    bool any_hit = false;
    for (uint32_t i = 0; i < caught->rays.count; i++) {
        uint32_t path = caught->slot[i];
        for (int axis = 0; axis < 3; axis++)
            rays->origin[axis][path] = caught->rays.origin[axis][i];
        copy_hit(world, rays, path, &caught->rays, i);
        any_hit |= caught->rays.shape[i] != NO_SHAPE;
    }
    return any_hit;
}

/* Afterwards no path's hit is a catcher. Passing one is no bounce, so a camera ray stays one.
 * Without a `sky` there are no shadows. Returns the number of rays that it took. */
APART uint32_t pass_catchers(const FlatWorld *world, const FlatSky *sky, uint32_t depth,
                             Workspace *space) {
    ShadowQueue *caught = &space->skyward;
    uint32_t traced = 0, passed = 0;
    do {
        gather_caught(world, &space->paths, caught);
        if (caught->rays.count == 0) break;
        traced += probe_catchers(world, sky, depth + passed, space) + caught->rays.count;
        find_onward_hits(world, space, &caught->rays);
        if (world->fog) stop_caught_in_fog(world, depth + passed, space);
        if (++passed == MOST_CATCHERS)
            for (uint32_t i = 0; i < caught->rays.count; i++) caught->rays.shape[i] = NO_SHAPE;
    } while (return_caught(world, caught, &space->paths.rays));
    caught->rays.count = 0;
    return traced;
}
