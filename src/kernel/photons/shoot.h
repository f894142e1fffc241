/* The integrator from the light's side. Photons go through the same stages as the camera's paths,
 * for as long as they meet casters, and leave their flux at each receiver after the first of those.
 */
#pragma once

#include "kernel/integrator.h"
#include "kernel/photons/emission.h"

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

INLINE Square photon_square(const PhotonBatch *batch, Words slot, uint32_t dimension) {
    return (Square){photon_number(batch, slot, dimension),
                    photon_number(batch, slot, dimension + 1)};
}

INLINE Emission emission_of(const FlatWorld *world, const FlatSky *sky, const PhotonBatch *batch,
                            uint32_t at, const Paths *photons) {
    const FlatSource *source = batch->source;
    Square place = {load(&batch->u[at]), load(&batch->v[at])},
           point = sample_2d(sampler_of(photons), 0, DIM_LENS);
    if (source->is_sky) return emit_from_sky(source, sky, batch->caustics, place, point);
    Lights lights;
    gather_lights(&lights, &world->lights,
                  (Words)lanes_in_use(at, batch->count) & load_words(&batch->light[at]),
                  photons->time);
    return source->is_sun ? emit_from_sun(source, &lights, place, point)
                          : emit_from_lights(&lights, place, point);
}

/* A photon's throughput starts at about 1, for the roulette. Its slot holds the factor to its flux.
 */
INLINE Paths emit_photons(const FlatWorld *world, const FlatView *view, const PhotonBatch *batch,
                          uint32_t at, Workspace *space) {
    Paths photons = new_paths(batch->tables);
    photons.slot = lane_numbers() + at;
    Words number = photons.slot + batch->first;
    photons.pixel_key = mix(mix(number / MAX_ROUND_SAMPLES) + batch->seed);
    photons.sample = number % MAX_ROUND_SAMPLES;
    if (world->moves) photons.time = sample_1d(sampler_of(&photons), 0, DIM_TIME);
    Emission emission = emission_of(world, &view->sky, batch, at, &photons);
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

static void start_photons(const FlatWorld *world, const FlatView *view, const PhotonBatch *batch,
                          Workspace *space) {
    PathQueue *queue = &space->paths;
    open_paths(queue, batch->tables, false, true);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < batch->count; at += LANES) {
        Paths photons = emit_photons(world, view, batch, at, space);
        kept =
            store_paths(world, queue, kept, &photons,
                        bits_of(lanes_in_use(at, batch->count) & (sum_of(photons.throughput) > 0)));
    }
    queue->rays.count = kept;
    if (batch->source->is_sun)
        dim_from_above(world, space);
    else if (has_media(world))
        start_in_media_at(world, batch->source->center, space);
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

/* In proportion to the noise that a photon of one flux would make there. Where it is seen, that is
 * its share of a pixel. Elsewhere it is the rare paths that look into its cell. A few of those are
 * taken for granted, since the survey may have missed them. */
INLINE float importance_in(const ImportanceMap *map, const ImportanceCell *cell) {
    float seen = (float)atomic_load_explicit(&cell->looks[FINE_MAP], RELAXED) / FULL_LOOK,
          reached = (float)atomic_load_explicit(&cell->looks[COARSE_MAP], RELAXED) / FULL_LOOK;
    return sqrtf(seen * seen + (reached + 0.05F) * map->sparseness);
}

APART void score_photons(PhotonBatch *batch, const Landings *landings, Words slot, uint32_t bits) {
    ImportanceMap *map = batch->importance;
    GridCells cells = cells_around(&map->grid, landings->point, splat_word(0));
    Floats irradiance = sum_of(landings->flux) / (cells.size * cells.size);
    for (; bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        ImportanceCell *cell = &map->cells[cells.hash[lane] % IMPORTANCE_CELLS];
        if (isnormal(irradiance[lane]))
            batch->score[slot[lane]] += irradiance[lane] * importance_in(map, cell);
        atomic_store_explicit(&cell->has_photons, true, RELAXED);
    }
}

INLINE void land_photons(PhotonBatch *batch, const Paths *photons, const Surface *surface,
                         Mask chosen, uint32_t depth, const Workspace *space) {
    Words slot = (Words)chosen & photons->slot;
    Landings landings = {surface->point, scale(photons->rays.direction, splat(-1)),
                         scale(photons->throughput, gather_floats(space->photon_flux, slot)),
                         .rays = depth < MOST_WITNESS_RAYS ? depth + 1 : MOST_WITNESS_RAYS};
    const FlatCaustics *caustics = batch->caustics;
    if (batch->importance) {
        score_photons(batch, &landings, slot, bits_of(chosen));
        return;
    }
    landings.cosine = dot(landings.direction, surface->normal);
    landings.moment = moment_of(caustics, photons->time);
    landings.luck =
        1e-7F -
        logarithm(1 - uniform_of(sample_seed(sampler_of(photons), depth, DIM_LIGHT_CHOICE)));
    for (size_t map = 0; map < PHOTON_MAPS; map++)
        add_photons(&caustics->maps[map], caustics->quantum, &landings, bits_of(chosen));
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

INLINE Mask may_cast(const Materials *materials) {
    if (!any_principled(materials)) return is_caster(materials);
    return is_caster(materials) | ((materials->traits & TRAIT_CASTER) != 0);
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
        Mask lands = is_receiver(world, &queue->rays, at, &scatterer.bsdf,
                                 live & (photons.history == HISTORY_CAUSTIC));
        if (any(lands)) land_photons(batch, &photons, &hit->surface, lands, depth, space);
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
        traced += advance_paths(world, NULL, 0, depth, space);
        drop_lost_photons(world, &space->paths);
        scatter_photons(world, batch, depth, space);
    }
    return traced;
}
