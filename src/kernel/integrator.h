/* The path tracer. The light that comes back along a ray is what the surface at its end gives off,
 * plus what that surface scatters of the light that reaches it:
 *
 *     L(ray) = emitted + the integral over directions of BSDF * cosine * L(next ray)
 *
 * A path estimates the integral from one direction, drawn at random, and keeps the product of
 * BSDF * cosine / pdf so far as its throughput. Small lights are seldom met that way, so it also
 * sends a shadow ray to one: next-event estimation.
 *
 * It is a wavefront integrator. All the paths of a batch take each bounce together, and after each
 * stage those that go on are packed to the front of the queue, so the lanes stay full. The stages
 * here move items between queues, and leave the arithmetic to functions on lanes. Start at
 * trace_batch, at the end. */
#pragma once

#include "kernel/backdrop.h"
#include "kernel/batch.h"
#include "kernel/bounce.h"
#include "kernel/catcher/reflection.h"
#include "kernel/lights/emitters.h"
#include "kernel/lights/glimpses.h"
#include "kernel/lights/glow.h"
#include "kernel/lights/shafts.h"
#include "kernel/lights/sky.h"
#include "kernel/photons/gather.h"
#include "kernel/see_through.h"
#include "kernel/shading/unlit.h"
#include "kernel/subsurface/dive.h"
#include "kernel/subsurface/walk.h"

/* Returns whether the rays have noted their glimpses of surfaces with the `glimpsed` traits. */
INLINE bool find_surfaces(const FlatWorld *world, uint32_t samples, OpacityRule rule,
                          uint32_t glimpsed, uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->paths;
    Glimpses *glimpses = open_glimpses(world, &space->glimpses, glimpsed, queue->rays.count);
    for (uint32_t at = 0; (has_cutouts(world) || glimpses) && at < queue->rays.count; at += LANES)
        store(&space->cutout_draws[at], sample_1d(load_sampler(queue, at), depth, DIM_CUTOUT));
    for (uint32_t at = 0; has_cutouts(world) && has_subsurface(world) && at < queue->rays.count;
         at++)
        if (queue->emerges[at]) space->cutout_draws[at] = 1;
    for (uint32_t at = 0; has_mixes(world) && at < queue->rays.count; at += LANES)
        store(&queue->rays.mix_draw[at], sample_1d(load_sampler(queue, at), depth, DIM_MIX));
    find_hits(world, &space->tracer, &queue->rays, depth == 0 ? samples : 0,
              &(Query){rule, space->cutout_draws, .slots = queue->slot, .beneath = space->beneath,
                       .glimpses = glimpses, .culls = depth == 0 && has_culled(world)});
    return glimpses != NULL;
}

/* Each ray draws the optical depth that it gets through. If the fog has more, that is its hit. */
static void stop_in_fog(const FlatWorld *world, uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->paths;
    RayStream *stream = stream_of(&space->tracer);
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Sampler sampler = load_sampler(queue, at);
        draw_free_paths(world, stream, &queue->rays, at, load3(queue->throughput, at),
                        sample_1d(sampler, depth, DIM_FREE_PATH));
        if (has_varying_fog(world))
            store_words(&queue->rays.seed[at], sample_seed(sampler, depth, DIM_FREE_PATH));
    }
    find_fog_hits(world, stream, &queue->rays);
    for (uint32_t at = 0; has_colored_fog(world) && at < queue->rays.count; at += LANES)
        store3(queue->throughput, at,
               mul(load3(queue->throughput, at),
                   weights_of_free_paths(world, stream, &queue->rays, at)));
}

/* Adds the light of the queued shadow rays that get through, and empties the queue. */
static void trace_shadows(const FlatWorld *world, uint32_t depth, Workspace *space) {
    ShadowQueue *queue = &space->shadows;
    if (world->lights.flags & LIGHT_GLOWING) reach_glow(world, queue, depth, space);
    transmit(world, &space->tracer, queue, TRANSMIT);
    if (has_targets(world)) finish_at_targets(world, space, queue, true);
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        add_light(space, load_words(&queue->slot[at]), missed_at(&queue->rays, at),
                  load3(queue->contribution, at));
    queue->rays.count = 0;
}

/* Returns the number of rays. */
static uint64_t light_shafts(const FlatWorld *world, const FlatView *view, uint32_t depth,
                             Workspace *space) {
    bool has_shafts = note_clear_distances(world, view, depth, &space->paths);
    if (has_shafts && world->lights.count)
        sample_shafts(world, view, SHAFTS_OF_LIGHTS, depth, space);
    if (has_shafts && view->caustics) sample_shafts(world, view, SHAFTS_OF_PHOTONS, depth, space);
    uint64_t traced = space->shadows.rays.count + space->gathered.rays.count;
    if (space->shadows.rays.count) trace_shadows(world, depth, space);
    if (space->gathered.rays.count) trace_to_witnesses(world, space);
    return traced;
}

/* Takes each path to where it next scatters, with the light that it loses on the way. Shafts of
 * light, glow and the shadows on catchers, are only for a `view`. `samples` is as for find_hits.
 * Returns the number of rays. */
static uint64_t advance_paths(const FlatWorld *world, const FlatView *view, uint32_t samples,
                              uint32_t depth, Workspace *space) {
    uint64_t traced = space->paths.rays.count;
    if (find_surfaces(world, samples, STOP_BY_CHANCE, view ? TRAIT_EMITTING : 0, depth, space)) {
        copy_to_glimpses(world, depth, space);
        take_glimpsed_light(world, view, space);
    }
    if (world->fog && view) traced += light_shafts(world, view, depth, space);
    if (world->fog) stop_in_fog(world, depth, space);
    if (has_glow(world) && view) take_glow(world, view->caustics, depth, false, space);
    if (world->traits & TRAIT_REFLECTING_CATCHER)
        traced += reflect_off_catchers(world, view, depth, space);
    if (has_catchers(world)) traced += pass_catchers(world, view, STOP_BY_CHANCE, depth, space);
    if (has_catchers(world) && has_glow(world) && view)
        take_glow(world, view->caustics, depth, true, space);
    if (has_absorption(world)) absorb_along_rays(&space->paths);
    return traced;
}

/* A path whose ray hit nothing takes the light of the sky and the suns, and ends. */
static void end_missed_paths(const FlatWorld *world, const FlatView *view, uint32_t depth,
                             Workspace *space) {
    const FlatSky *sky = depth == 0 ? &view->backdrop : &view->sky;
    if (!is_gradient(sky)) light_missed_paths(sky, view->caustics, space);
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        Mask missed = missed_at(&queue->rays, at);
        Vecs radiance = gradient_radiance(sky, load3(queue->rays.direction, at));
        if (world->lights.sun_count && any(missed)) {
            Paths paths = load_paths(world, queue, at);
            radiance =
                add(radiance, sunlight(&world->lights, last_bounce_of(&paths, view->caustics)));
        }
        add_light(space, load_words(&queue->slot[at]), missed,
                  mul(load3(queue->throughput, at), radiance));
        kept = move_paths(world, queue, kept, at, bits_of(lanes_in_use(at, count) & ~missed));
    }
    queue->rays.count = kept;
}

/* Mirrors and clear glass sample no light: they pass on that of one direction only. */
INLINE void estimate_next_event(const FlatWorld *world, const FlatView *view, uint32_t at,
                                const Paths *paths, const Scatterer *scatterer, Guidance *guidance,
                                Mask live, uint32_t depth, Workspace *space) {
    Mask rough = live & bsdf_is_rough(&scatterer->bsdf);
    if (world->lights.count && any(rough)) {
        Choice choice = choose_lights(world, paths, &scatterer->bsdf, depth);
        ShadowRays shadows = sample_lights(world, view->caustics, paths, scatterer, choice, depth);
        Mask in_shaft = rough & is_in_shaft(paths, &scatterer->bsdf);
        if (world->fog && any(in_shaft))
            shadows.contribution = scale(
                shadows.contribution, 1 - weight_of_shaft(odds_of_shaft(world, &space->paths, at,
                                                                        in_shaft, choice, depth)));
        Mask sent = rough;
        if (guidance) {
            guidance->offered = maximum(sum_of(shadows.contribution), splat(0));
            sent &= play_shadow_roulette(paths, guidance, depth, &shadows);
        }
        send_shadow_rays(world, space, &space->shadows, scatterer->bsdf.surface, &shadows, sent);
    }
    if (view->sky.table.rows && any(rough))
        queue_sky_shadows(world, view, *paths, scatterer, rough, depth, space);
}

/* Returns the paths whose surfaces take photons. */
INLINE Mask take_photons(const FlatWorld *world, const FlatView *view, uint32_t at,
                         const Paths *paths, const Bsdf *bsdf, Mask live, uint32_t depth,
                         Workspace *space) {
    if (!view->caustics) return (Mask){0};
    Mask receives = live & is_receiver(bsdf);
    Paths gathering = *paths;
    Mask in_shaft = receives & is_in_shaft(paths, bsdf);
    if (world->fog && any(in_shaft))
        gathering.throughput =
            scale(paths->throughput,
                  1 - weight_of_shaft(odds_of_caustic_shaft(world, &space->paths, at, in_shaft)));
    gather_photons(world, view, &space->paths.rays, at, &gathering, bsdf, receives, depth,
                   &space->gathered);
    return receives;
}

/* Each path takes the light that its surface gives off. If it may have another ray, it samples a
 * light, takes what photons have brought, and goes on in a new direction. */
INLINE void scatter_paths(const FlatWorld *world, const FlatView *view, Guidance *guidance,
                          uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        Mask live = lanes_in_use(at, count);
        const Shading *hit =
            shading_at(world, &queue->rays, at, registers_of(&space->tracer), hits);
        if (world->traits & TRAIT_UNLIT) meet_unlit(space, at, &hits[hit - hits].materials);
        Paths paths = load_paths(world, queue, at);
        Floats distance = load(&queue->rays.distance[at]);
        if (has_subsurface(world)) emerge(&paths, &hits[hit - hits].materials);
        take_emission(world, view, &paths, hit, distance, live, space);
        if (depth + 1 == view->max_depth) continue;
        Scatterer scatterer;
        open_scatterer(&scatterer, world, space, at, &paths, hit, live);
        Dives dives;
        open_dives(&dives, world, hit, live, &scatterer.bsdf);
        if (guidance)
            find_guidance(view->guide, &paths, &scatterer.bsdf, live & ~dives.applies, guidance);
        estimate_next_event(world, view, at, &paths, &scatterer, guidance, live, depth, space);
        Mask receives = take_photons(world, view, at, &paths, &scatterer.bsdf, live, depth, space);
        live &= ~dive(world, view, &paths, hit, &dives, depth, &space->subsurface);
        BsdfSample sample =
            guidance
                ? guided_bounce(world, view->guide, &scatterer, distance, depth, guidance, &paths)
                : bounce(world, &scatterer, distance, depth, queue->samples_lights, &paths);
        if (guidance && space->journal.is_open)
            note_bounces(&space->journal, guidance, &hit->surface, paths.slot,
                         largest(paths.throughput));
        if (queue->has_history)
            paths.history = history_after(paths.history, &scatterer.bsdf, &sample, receives);
        if (sees_through_glass(world, view))
            note_obstructions(space, paths.slot, hit, lanes_in_use(at, count),
                              live & is_cast(&scatterer.bsdf, &sample));
        live &= ~material_only_emits(&hit->materials);
        live = play_roulette(&paths, &hit->materials, live, depth, view->max_depth == 0);
        LiftedRay first = {&queue->rays, kept, false};
        kept = store_paths(world, queue, kept, &paths, bits_of(live));
        ask_for_lifts(world, space, first, bits_of(live), &hit->surface, sample.direction,
                      ~(sample.transmits | sample.is_delta));
    }
    queue->rays.count = kept;
    if (space->lifts.probes.count) lift_rays(world, &space->tracer, &space->lifts);
}

/* Each is compiled on its own, so that a frame with no guide pays nothing for it. */
APART void scatter_unguided(const FlatWorld *world, const FlatView *view, uint32_t depth,
                            Workspace *space) {
    scatter_paths(world, view, NULL, depth, space);
}

APART void scatter_guided(const FlatWorld *world, const FlatView *view, uint32_t depth,
                          Workspace *space) {
    scatter_paths(world, view, &(Guidance){0}, depth, space);
}

/* Traces all the shadow rays that a bounce has queued, and returns their number. */
static uint64_t collect_light(const FlatWorld *world, const FlatView *view, uint32_t depth,
                              Workspace *space) {
    uint64_t traced =
        space->shadows.rays.count + space->sky_shadows.rays.count + space->gathered.rays.count;
    Journal *journal = &space->journal;
    if (journal->is_open) note_arrivals(journal, space->light, false);
    if (space->shadows.rays.count) trace_shadows(world, depth, space);
    if (journal->is_open) note_arrivals(journal, space->light, true);
    if (space->sky_shadows.rays.count) trace_sky_shadows(world, &view->sky, space);
    if (space->gathered.rays.count) trace_to_witnesses(world, space);
    if (journal->is_open) settle_journal(journal, space->light);
    return traced;
}

/* Takes the paths that have dived to where they emerge. Returns the number of rays. */
APART uint64_t walk_under_surfaces(const FlatWorld *world, Workspace *space) {
    Subsurface *under = &space->subsurface;
    uint64_t traced = 0;
    for (uint32_t step = 0; under->walkers.rays.count > 0; step++) {
        traced += under->walkers.rays.count;
        fly_walkers(world, step, space);
        traced += space->shadows.rays.count;
        if (space->shadows.rays.count) trace_shadows(world, 1 + step, space);
        release_stopped_walkers(world, space);
        traced += space->shadows.rays.count;
        if (space->shadows.rays.count) trace_shadows(world, 1 + step, space);
    }
    resume_divers(world, &under->divers, &space->paths);
    return traced;
}

/* Gives the sum of each pixel's samples, and returns the number of rays. */
static uint64_t trace_batch(const FlatWorld *world, const FlatView *view, const Batch *batch,
                            void *workspace, Float4 *sums) {
    Workspace *space = workspace;
    uint64_t traced = 0;
    start_paths(world, view, batch, view->caustics || view->guide || view->clamp > 0, space);
    bool clears_glass = view->transparent && sees_through_glass(world, view);
    if (sees_through_glass(world, view)) open_see_through(space);
    for (uint32_t depth = 0; space->paths.rays.count > 0; depth++) {
        traced += advance_paths(world, view, batch->samples, depth, space);
        if (depth == 0 && view->transparent) note_coverage(world, space);
        if (depth > 0 && clears_glass) clear_missed_paths(world, view, space);
        if (may_see_backdrop(world, view, depth)) meet_backdrop(view, batch, depth, space);
        end_missed_paths(world, view, depth, space);
        if (view->guide)
            scatter_guided(world, view, depth, space);
        else
            scatter_unguided(world, view, depth, space);
        traced += collect_light(world, view, depth, space);
        if (has_subsurface(world)) traced += walk_under_surfaces(world, space);
        if (view->clamp > 0) note_unclamped(space, depth == 0);
    }
    if (view->clamp > 0) clamp_light(space, batch->pixel_count * batch->samples, view->clamp);
    sum_samples(batch, space->light, sums);
    if (clears_glass) clear_pixels(batch, space->cleared, sums);
    return traced;
}
