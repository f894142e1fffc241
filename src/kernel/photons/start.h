/* From a batch of photons to the paths that they start on. */
#pragma once

#include "kernel/lights/glow.h"
#include "kernel/lights/targets.h"
#include "kernel/media/camera_media.h"
#include "kernel/photons/emission.h"

INLINE Emission emission_of(const FlatWorld *world, const PhotonBatch *batch, uint32_t at,
                            const Paths *photons, const ShadowQueue *sky_draws) {
    const FlatSource *source = batch->source;
    Square place = {load(&batch->u[at]), load(&batch->v[at])},
           point = sample_2d(sampler_of(photons), 0, DIM_LENS);
    if (source->is_sky) return emit_from_sky(source, sky_draws, place, point.u);
    Lights lights;
    gather_lights(&lights, &world->lights,
                  (Words)lanes_in_use(at, batch->count) & load_words(&batch->light[at]),
                  photons->time);
    lights.color = choose3((lights.flags & LIGHT_IS_TARGET) != 0, grey(splat(1)), lights.color);
    return source->is_sun ? emit_from_sun(source, &lights, place, point)
                          : emit_from_lights(&lights, place, point);
}

/* A photon's throughput starts at about 1, for the roulette. Its slot holds the factor to its flux.
 */
INLINE Paths emit_photons(const FlatWorld *world, const PhotonBatch *batch, uint32_t at,
                          Workspace *space) {
    Paths photons = new_paths(batch->tables);
    photons.slot = lane_numbers() + at;
    Words number = photons.slot + batch->first;
    photons.pixel_key = mix(mix(number / MAX_ROUND_SAMPLES) + batch->seed);
    photons.sample = number % MAX_ROUND_SAMPLES;
    if (world->moves) photons.time = sample_1d(sampler_of(&photons), 0, DIM_TIME);
    /* A Kronecker sequence, as in shoot.h, so that the photons of a cell add up to white. */
    photons.spectrum = uniform_of(number * 0x8B43D457U + mix(splat_word(batch->seed)));
    Emission emission = emission_of(world, batch, at, &photons, &space->escaped);
    Floats most = largest(emission.flux);
    photons.rays = emission.rays;
    photons.throughput = scale(emission.flux, zero_unless(most > 0, 1 / most));
    store(&space->photon_flux[at], most * load(&batch->area[at]));
    return photons;
}

/* A sun's photons start near the view, where floats are fine, and lose what is blocked above that.
 */
static void dim_from_above(const FlatWorld *world, Workspace *space) {
    PathQueue *photons = &space->paths;
    ShadowQueue *queue = &space->shadows;
    for (uint32_t at = 0; at < photons->rays.count; at += LANES) {
        Paths lanes = load_paths(world, photons, at);
        ShadowRays shadows = {{lanes.rays.origin, scale(lanes.rays.direction, splat(-1))},
                              lanes.time,
                              splat(INFINITY),
                              sample_seed(sampler_of(&lanes), 0, DIM_LIGHT),
                              .contribution = lanes.throughput,
                              .slot = lane_numbers() + at,
                              .target = splat_word(NO_LIGHT)};
        queue_shadow_rays(world, queue, &shadows, lanes_in_use(at, photons->rays.count));
        store3(photons->throughput, at, grey(splat(0)));
    }
    transmit(world, &space->tracer, queue, TRANSMIT);
    for (uint32_t i = 0; i < queue->rays.count; i++)
        for (size_t c = 0; c < 3 && queue->rays.shape[i] == NO_SHAPE; c++)
            photons->throughput[c][queue->slot[i]] = queue->contribution[c][i];
    queue->rays.count = 0;
}

/* Starts an ending for each photon whose light has the flag, back along its ray. */
static void look_back(const FlatWorld *world, const PhotonBatch *batch, uint32_t flag,
                      Workspace *space) {
    PathQueue *photons = &space->paths;
    ShadowQueue *endings = &space->endings;
    endings->rays.count = 0;
    for (uint32_t at = 0; at < photons->rays.count; at += LANES) {
        Paths lanes = load_paths(world, photons, at);
        Mask live = lanes_in_use(at, photons->rays.count);
        Words number = gather_words(batch->light, (Words)live & lanes.slot);
        Lights lights;
        gather_lights(&lights, &world->lights, number, lanes.time);
        ShadowRays back = {{lanes.rays.origin, scale(lanes.rays.direction, splat(-1))},
                           lanes.time,
                           .slot = lane_numbers() + at,
                           .target = number};
        uint32_t bits = bits_of(live & ((lights.flags & flag) != 0));
        pack_words(endings->rays.seed, endings->rays.count,
                   sample_seed(sampler_of(&lanes), 0, DIM_GLOW), bits);
        queue_endings(world, endings, &back, bits);
    }
}

/* Those that their endings have found. */
static void take_colors(Workspace *space) {
    PathQueue *photons = &space->paths;
    const ShadowQueue *endings = &space->endings;
    for (uint32_t i = 0; i < endings->rays.count; i++) {
        Float4 color = contribution_at(endings, i);
        float most = fmaxf(fmaxf(color[0], color[1]), fmaxf(color[2], 1e-30F));
        scale_one(photons->throughput, endings->slot[i], color / most);
        space->photon_flux[photons->slot[endings->slot[i]]] *= most;
    }
}

/* A photon from a textured light looks back at the place that it has just left. */
static void take_colors_of_lights(const FlatWorld *world, const PhotonBatch *batch,
                                  Workspace *space) {
    look_back(world, batch, LIGHT_TEXTURED, space);
    look_at_targets(world, &space->tracer, &space->endings, true);
    take_colors(space);
}

/* One from fog looks back as a shadow ray would, and starts where that ends. */
APART void start_in_glow(const FlatWorld *world, const PhotonBatch *batch, Workspace *space) {
    ShadowQueue *endings = &space->endings;
    look_back(world, batch, LIGHT_GLOWING, space);
    for (size_t i = 0; i < 3; i++)
        memset(endings->absorption[i], 0, endings->rays.count * sizeof(float));
    reach_glow(world, endings, 1, space);
    const RayQueue *back = &endings->rays;
    for (uint32_t i = 0; i < back->count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            space->paths.rays.origin[axis][endings->slot[i]] +=
                back->distance[i] * back->direction[axis][i];
    take_colors(space);
}

static void start_photons(const FlatWorld *world, const FlatView *view, const PhotonBatch *batch,
                          Workspace *space) {
    PathQueue *queue = &space->paths;
    open_paths(queue, batch->tables, false, true);
    bool is_sky = batch->source->is_sky;
    if (is_sky) draw_sky_sun(&view->sky, batch, registers_of(&space->tracer), &space->escaped);
    uint32_t kept = 0, count = is_sky && space->escaped.rays.count == 0 ? 0 : batch->count;
    for (uint32_t at = 0; at < count; at += LANES) {
        Paths photons = emit_photons(world, batch, at, space);
        kept = store_paths(world, queue, kept, &photons,
                           bits_of(lanes_in_use(at, count) & (sum_of(photons.throughput) > 0)));
    }
    space->escaped.rays.count = 0;
    queue->rays.count = kept;
    if (batch->source->is_sun) {
        dim_from_above(world, space);
        return;
    }
    if (world->lights.flags & LIGHT_TEXTURED) take_colors_of_lights(world, batch, space);
    if (world->lights.flags & LIGHT_GLOWING) start_in_glow(world, batch, space);
    if (has_media(world)) start_photons_in_media(world, space);
}
