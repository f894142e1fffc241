/* The integrator from the light's side. Photons go through the same stages as the camera's paths,
 * for as long as they meet casters, and leave their flux at each receiver after the first of those.
 */
#pragma once

#include "kernel/integrator.h"
#include "kernel/photons/catchers.h"
#include "kernel/photons/start.h"
#include "kernel/photons/tracks.h"

/* A Kronecker sequence in the photon's number, with the roots of primes as its steps. The place on
 * the source is another, so photons that land side by side are well spread in their bounces. It
 * would not do for the point on the light, where it shows as stripes. */
INLINE Floats photon_number(const PhotonBatch *batch, Words slot, uint32_t dimension) {
    static const uint32_t STEPS[] = {0x6A09E667, 0xBB67AE85, 0xA54FF53B, 0x510E527F, 0x9B05688D,
                                     0x1F83D9AB, 0x5BE0CD19, 0xCBBB9D5D, 0x629A292B, 0x9159015B,
                                     0x152FECD9, 0x67332667, 0x8EB44A87, 0xDB0C2E0D, 0x47B5481D,
                                     0xAE5F9157, 0xCF6C85D3, 0x2F73477D};
    Words number = slot + batch->first,
          shift = mix(splat_word(batch->seed + dimension * 0x9E3779B9U));
    if (dimension >= sizeof STEPS / sizeof *STEPS) return uniform_of(mix(number ^ shift));
    return uniform_of(number * STEPS[dimension] + shift);
}

/* Another such sequence, for where along its track a photon's samples lie. */
INLINE Floats phase_of_tracks(const PhotonBatch *batch, Words slot, uint32_t depth) {
    return uniform_of((slot + batch->first) * 0x6D1826CAU + mix(splat_word(~batch->seed + depth)));
}

INLINE Square photon_square(const PhotonBatch *batch, Words slot, uint32_t dimension) {
    return (Square){photon_number(batch, slot, dimension),
                    photon_number(batch, slot, dimension + 1)};
}

/* Those that have hit nothing, or fog, or have no light left. */
static void drop_lost_photons(const FlatWorld *world, PathQueue *queue) {
    uint32_t kept = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Mask has_light = sum_of(load3(queue->throughput, at)) > 0;
        kept = move_paths(world, queue, kept, at,
                          bits_of(hit_surface_at(&queue->rays, at) & has_light));
    }
    queue->rays.count = kept;
}

static void light_fog(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                      uint32_t depth, Workspace *space) {
    const PathQueue *queue = &space->paths;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Paths photons = load_paths(world, queue, at);
        Mask lands = lanes_in_use(at, queue->rays.count) & (photons.history == HISTORY_CAUSTIC);
        if (!any(lands)) continue;
        Landings landings = landings_of(&photons, lands, depth, space);
        Floats distance = load(&queue->rays.distance[at]);
        leave_tracks(world, view, batch, &photons, &landings, distance,
                     phase_of_tracks(batch, photons.slot, depth), lands);
        Words hits = load_words(&queue->rays.shape[at]);
        lands &= of_kind(hits, KIND_FOG);
        batch->collisions += count_bits(bits_of(lands));
        if (!batch->importance && any(lands))
            leave_collisions(world, batch->caustics, &photons, &landings, distance, hits, lands,
                             registers_of(&space->tracer));
    }
}

/* For the vector of photons whose rays are at `at`. */
INLINE void land_on_receivers(const FlatWorld *world, PhotonBatch *batch, const RayQueue *rays,
                              uint32_t at, const Paths *photons, const Bsdf *bsdf, uint32_t depth,
                              Workspace *space) {
    Mask live = lanes_in_use(at, rays->count);
    /* On these a path may find a receiver where the photon finds none. */
    Mask varies =
        mask_of_lanes(lanes_with_traits(world, rays, at, bits_of(live), TRAIT_MIX | TRAIT_UNLIT));
    Mask lands = live & (is_receiver(bsdf) | varies) & (photons->history == HISTORY_CAUSTIC);
    if (!any(lands)) return;
    Landings landings = landings_of(photons, lands, depth, space);
    land_on_surfaces(world, batch, rays, at, bsdf->surface, &landings, photons->slot, lands);
}

/* What casts no shadow is lit by the photons that go through it. */
APART void land_at_glimpses(const FlatWorld *world, PhotonBatch *batch, uint32_t depth,
                            Workspace *space) {
    copy_to_glimpses(world, depth, space);
    const RayQueue *rays = &space->glimpsed.rays;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        const Shading *hit = shading_at(world, rays, at, registers_of(&space->tracer), hits);
        Paths photons = load_paths(world, &space->glimpsed, at);
        Bsdf bsdf;
        bsdf_open(&bsdf, &hit->surface, &hit->materials, photons.rays.direction,
                  material_ior(&hit->materials), (Mask){0});
        land_on_receivers(world, batch, rays, at, &photons, &bsdf, depth, space);
    }
}

/* As advance_paths, but photons leave light on the way. */
static uint64_t advance_photons(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                                uint32_t depth, Workspace *space) {
    uint64_t traced = space->paths.rays.count;
    if (find_surfaces(world, 0, STOP_BY_CHANCE, depth > 0 ? TRAIT_HIDDEN_FROM_SHADOWS : 0, depth,
                      space))
        land_at_glimpses(world, batch, depth, space);
    if (world->fog) stop_in_fog(world, depth, space);
    if (has_catchers(world)) traced += land_on_catchers(world, batch, depth, space);
    if (world->fog && depth > 0) light_fog(world, view, batch, depth, space);
    if (has_absorption(world)) absorb_along_rays(&space->paths);
    return traced;
}

/* Returns those that a caster has sent on. */
INLINE Mask bounce_photons(const FlatWorld *world, const PhotonBatch *batch,
                           const Scatterer *scatterer, uint32_t depth, Paths *photons) {
    const Bsdf *bsdf = &scatterer->bsdf;
    uint32_t dimension = 3 * depth;
    BsdfSample sample =
        bsdf_sample(bsdf, photon_square(batch, photons->slot, dimension),
                    photon_number(batch, photons->slot, dimension + 2), false, FROM_LIGHT);
    follow_sample(world, scatterer, &sample, photons);
    photons->history =
        choose_words(sample.is_straight, photons->history, splat_word(HISTORY_CAUSTIC));
    return is_cast(bsdf, &sample);
}

static void scatter_photons(const FlatWorld *world, PhotonBatch *batch, uint32_t depth,
                            Workspace *space) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        Mask live = lanes_in_use(at, count);
        const Shading *hit =
            shading_at(world, &queue->rays, at, registers_of(&space->tracer), hits);
        Paths photons = load_paths(world, queue, at);
        Scatterer scatterer;
        open_scatterer(&scatterer, world, space, at, &photons, hit, live);
        land_on_receivers(world, batch, &queue->rays, at, &photons, &scatterer.bsdf, depth, space);
        live &= may_cast(&hit->materials) | scatterer.bsdf.is_null;
        if (!any(live)) continue;
        live &= bounce_photons(world, batch, &scatterer, depth, &photons);
        live = play_roulette(&photons, &hit->materials, live, depth, true);
        kept = store_paths(world, queue, kept, &photons, bits_of(live));
    }
    queue->rays.count = kept;
}

/* Returns the number of rays. */
static uint64_t shoot_photons(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                              void *workspace) {
    Workspace *space = workspace;
    uint64_t traced = 0;
    start_photons(world, view, batch, space);
    for (uint32_t depth = 0; space->paths.rays.count > 0 && depth + 1 != view->max_depth; depth++) {
        traced += advance_photons(world, view, batch, depth, space);
        drop_lost_photons(world, &space->paths);
        scatter_photons(world, batch, depth, space);
    }
    return traced;
}
