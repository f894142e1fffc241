/* The path tracer. The light that comes back along a ray is what the surface at its end gives off,
 * plus what that surface reflects of the light that reaches it:
 *
 *     L(ray) = emitted + the integral over directions of BSDF * cosine * L(next ray)
 *
 * A path estimates the integral from one direction, drawn at random, and keeps the product of
 * BSDF * cosine / pdf so far as its weight. Small lights are seldom met that way, so it also
 * aims a shadow ray at one.
 *
 * All the paths of a batch take each bounce together, and after each stage those that go on are
 * packed to the front of the queue, so the lanes stay full. Start at trace_batch, at the end. */
#pragma once

#include "kernel/batch.h"
#include "kernel/catcher/catcher.h"
#include "kernel/lights/next_event.h"
#include "kernel/lights/panes.h"
#include "kernel/lights/shadows.h"
#include "kernel/lights/sky.h"

/* Paths whose weight has fallen below this play roulette. Higher is faster, and noisier. */
#define ROULETTE_THROUGHPUT 0.125F

/* For passing surfaces that have an alpha. It takes the number that the next ray would have for its
 * time, as only the first needs one. */
APART void draw_for_sheets(PathQueue *queue, uint32_t depth) {
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        store(&queue->rays.stamina[at],
              sample_square(load_sampler(queue, at), depth + 1, FOR_FOG_AND_TIME).v);
}

INLINE void find_next_hits(const FlatWorld *world, const Batch *batch, uint32_t depth,
                           Workspace *space) {
    if (has_cutouts(world)) draw_for_sheets(&space->paths, depth);
    find_hits(world, stream_of(space), &space->paths.rays, depth == 0 ? batch->samples : 0,
              SHEETS_BY_CHANCE);
}

/* Each ray draws the optical depth that it gets through. If the fog has more, that is its hit. */
static void stop_in_fog(const FlatWorld *world, uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->paths;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        store(&queue->rays.stamina[at],
              sample_optical_depth(
                  sample_square(load_sampler(queue, at), depth, FOR_FOG_AND_TIME).u));
    for (uint32_t at = 0; has_varying_fog(world) && at < queue->rays.count; at += LANES)
        store_words(&queue->rays.seed[at],
                    tracking_seed(load_sampler(queue, at), depth, FOR_FOG_AND_TIME));
    find_fog_hits(world, stream_of(space), &queue->rays);
}

/* A path whose ray hit nothing takes the light of the sky and the suns, and ends. */
static void end_missed_paths(const FlatWorld *world, const FlatSky *sky, Workspace *space) {
    if (!is_gradient(sky)) light_missed_paths(sky, space);
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        Paths paths = load_paths(world, queue, at);
        Mask live = lanes_in_use(at, count),
             missed = of_kind(load_words(&queue->rays.shape[at]), KIND_NONE);
        Vecs radiance = gradient_radiance(sky, paths.rays.direction);
        if (world->lights.sun_count) radiance = add(radiance, sunlight(&world->lights, paths));
        add_light(space, paths.slot, live & missed, mul(paths.throughput, radiance));
        move_hits(world, &queue->rays, at, kept, bits_of(live & ~missed));
        kept = store_paths(world, queue, kept, &paths, bits_of(live & ~missed));
    }
    queue->rays.count = kept;
}

/* Russian roulette: ends dim paths at random and brightens the survivors to match, which leaves
 * the mean as it was. Returns the survivors. */
INLINE Mask play_roulette(Paths *paths, Mask live, uint32_t depth) {
    Floats chance = minimum(largest(paths->throughput) * (1 / ROULETTE_THROUGHPUT), splat(1));
    if (!any(live & (chance < 1))) return live;
    paths->throughput = scale(paths->throughput, 1 / chance);
    return live & (sample_square(paths->sampler, depth, FOR_LIGHT_AND_ROULETTE).v < chance);
}

INLINE void take_emission(const FlatWorld *world, const Paths *paths, const Shading *hit,
                          Floats distance, Mask live, Workspace *space) {
    Mask emits = live & hit_emits(hit);
    if (!any(emits)) return;
    Vecs radiance = emitted_light(&world->lights, paths, hit, distance, emits);
    add_light(space, paths->slot, emits, mul(paths->throughput, radiance));
}

/* Mirrors and clear glass aim at nothing: they pass on light from one direction only. */
INLINE void estimate_next_event(const FlatWorld *world, const FlatSky *sky, const Paths *paths,
                                const Shading *hit, Mask live, uint32_t depth, Workspace *space) {
    Mask rough = live & material_is_rough(&hit->materials);
    if (world->lights.count && any(rough))
        sample_lights(world, paths, hit, rough, depth, &space->shadows);
    if (sky->table.rows && any(rough))
        sample_sky_light(world, sky, *paths, hit, rough, depth, &space->skyward);
}

INLINE void bounce(const Shading *hit, uint32_t depth, bool samples_lights, Paths *paths) {
    Draw next = hit_sample(hit, paths->rays.direction, paths->sampler, depth, samples_lights);
    paths->rays = leave_surface(&hit->surface, next.direction);
    paths->throughput = mul(paths->throughput, next.weight);
    paths->normal = receiving_normal(hit);
    paths->pdf = next.pdf;
}

/* Each path takes the light that its surface gives off. If it may have another ray, it aims one at
 * a light and goes on in a new direction. */
static void scatter_paths(const FlatWorld *world, const FlatSky *sky, uint32_t depth, bool last,
                          Workspace *space) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        Mask live = lanes_in_use(at, count);
        const Shading *hit = shading_at(world, &queue->rays, at, registers_of(space), hits);
        Paths paths = load_paths(world, queue, at);
        take_emission(world, &paths, hit, load(&queue->rays.distance[at]), live, space);
        if (last) continue;
        estimate_next_event(world, sky, &paths, hit, live, depth, space);
        bounce(hit, depth, queue->samples_lights, &paths);
        Mask go_on = play_roulette(&paths, live & ~material_emits(&hit->materials), depth);
        kept = store_paths(world, queue, kept, &paths, bits_of(go_on));
    }
    queue->rays.count = kept;
}

/* Gives the sum of each pixel's samples, and returns the number of rays. */
static uint64_t trace_batch(const FlatWorld *world, const FlatView *view, const Batch *batch,
                            void *workspace, Float4 *sums) {
    Workspace *space = workspace;
    RayQueue *rays = &space->paths.rays;
    uint64_t traced = 0;
    start_paths(world, view, batch, space);
    for (uint32_t depth = 0; rays->count > 0; depth++) {
        traced += rays->count;
        find_next_hits(world, batch, depth, space);
        if (world->fog) stop_in_fog(world, depth, space);
        if (world->catches) traced += pass_catchers(world, &view->sky, depth, space);
        if (has_thin_dielectrics(world) && space->paths.samples_lights) join_rays_at_panes(space);
        if (depth == 0 && view->transparent) note_coverage(space);
        end_missed_paths(world, depth == 0 ? &view->backdrop : &view->sky, space);
        scatter_paths(world, &view->sky, depth, depth + 1 == view->max_depth, space);
        traced += space->shadows.rays.count + space->skyward.rays.count;
        if (space->shadows.rays.count) trace_shadows(world, space);
        if (space->skyward.rays.count) trace_sky_shadows(world, &view->sky, space);
    }
    sum_samples(batch, space->light, sums);
    return traced;
}
