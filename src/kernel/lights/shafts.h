/* Shafts of light in fog. Few rays scatter in thin fog, and fewer still in a lamp's beam. So each
 * ray also samples a light from one point on its way, as if it had scattered there, and looks for
 * photons at another. */
#pragma once

#include "kernel/lights/equiangular.h"
#include "kernel/photons/gather.h"

/* Deeper rays have none, so the many bounces in a cloud pay nothing. */
enum { SHAFT_DEPTH = 6 };

typedef enum { SHAFTS_OF_LIGHTS, SHAFTS_OF_PHOTONS } ShaftKind;

/* Gives the rays that are to have shafts their clear_distance. False if there are none. Where the
 * background is transparent, light could not show without a collision's alpha. */
static bool note_clear_distances(const FlatWorld *world, const FlatView *view, uint32_t depth,
                                 PathQueue *queue) {
    bool has_shafts = has_opaque_fog(world) && depth < SHAFT_DEPTH && depth + 1 != view->max_depth;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        uint32_t bits = has_shafts ? ALL_LANES : 0;
        if (view->transparent && depth == 0) {
            bits &= bits_of(hit_surface_at(&queue->rays, at));
            bits &= ~lanes_with_traits(world, &queue->rays, at, bits, TRAIT_CATCHER);
        }
        store(&queue->clear_distance[at],
              zero_unless(mask_of_lanes(bits), load(&queue->rays.distance[at])));
    }
    return has_shafts;
}

/* It notes each of the `live` paths' light. */
INLINE Shaft choose_shaft(const FlatWorld *world, const Paths *paths, Span span, Mask live,
                          uint32_t depth, Workspace *space) {
    Words light = splat_word(0);
    if (world->lights.count > 1) {
        Receivers receivers = receivers_along(paths, span, depth);
        light = choose_light(&world->lights, &receivers, sampler_of(paths), depth,
                             DIM_SHAFT_LIGHT_CHOICE)
                    .light;
        for (uint32_t bits = bits_of(live); bits; bits &= bits - 1)
            space->shaft_lights[paths->slot[__builtin_ctz(bits)]] = light[__builtin_ctz(bits)];
    }
    Lights lights;
    gather_lights(&lights, &world->lights, light, paths->time);
    return shaft_of(world, paths, span, &lights);
}

/* Copies of the paths, with rays that end at those points. */
static void start_shafts(const FlatWorld *world, ShaftKind kind, uint32_t depth, Workspace *space) {
    const PathQueue *queue = &space->paths;
    PathQueue *shafts = &space->shafts;
    open_paths(shafts, queue->tables, queue->samples_lights, queue->has_history);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Paths paths = load_paths(world, queue, at);
        Span span = span_in_fog(world, &paths);
        Mask live = lanes_in_use(at, queue->rays.count) & (span.enter < span.leave);
        if (!any(live)) continue;
        Shaft shaft = kind == SHAFTS_OF_LIGHTS
                          ? choose_shaft(world, &paths, span, live, depth, space)
                          : even_shaft(world, &paths, span);
        if (!any(live & (shaft.from < shaft.to))) continue;
        Floats distance = sample_shaft(&shaft, sample_1d(sampler_of(&paths), depth, DIM_SHAFT));
        uint32_t bits = bits_of(live & (shaft_pdf(&shaft, distance) > 0));
        pack_floats(shafts->rays.distance, kept, distance, bits);
        pack_words(shafts->rays.seed, kept, sample_seed(sampler_of(&paths), depth, DIM_SHAFT),
                   bits);
        kept = store_paths(world, shafts, kept, &paths, bits);
    }
    shafts->rays.count = kept;
}

/* Keeps those that end in fog, as hits on it, with the light that is left there. */
static void find_fog_of_shafts(const FlatWorld *world, Workspace *space) {
    PathQueue *shafts = &space->shafts;
    RayQueue *rays = &shafts->rays;
    RayStream *stream = stream_of(&space->tracer);
    find_fog_at_ends(world, stream, rays);
    if (has_absorption(world)) absorb_along_rays(shafts);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Floats fullness = load(&rays->fullness[at]);
        Vecs share = scale(transmittance_of_fog(world, stream, rays, at), fullness);
        if (has_colored_fog(world)) {
            store_words(&rays->shape[at], choose_words(fullness > 0, load_words(&rays->shape[at]),
                                                       splat_word(NO_SHAPE)));
            share = mul(share, hue_of_hits(world, rays, at, &stream->registers));
        }
        store3(shafts->throughput, at, mul(load3(shafts->throughput, at), share));
        kept = move_paths(world, shafts, kept, at,
                          bits_of(lanes_in_use(at, rays->count) & (sum_of(share) > 0)));
    }
    rays->count = kept;
}

/* The light that was chosen for the ray, with the chance that a path would choose it at `point`. */
INLINE Choice choice_of_shaft(const FlatLights *all, const Workspace *space, Words slot, Vecs point,
                              Mask live) {
    if (all->count == 1) return (Choice){splat_word(0), splat(1)};
    Words light = (Words)live & gather_words(space->shaft_lights, (Words)live & slot), node;
    for (int lane = 0; lane < LANES; lane++) node[lane] = all->lights[light[lane]].node;
    return (Choice){light, chance_of_leaf(all, node, &(Receivers){point, grey(splat(0))})};
}

/* For the vector of shafts at `at`. */
INLINE void light_shaft(const FlatWorld *world, const FlatView *view, ShaftKind kind, uint32_t at,
                        const Shading *hit, uint32_t depth, Workspace *space) {
    const PathQueue *shafts = &space->shafts;
    Mask live = lanes_in_use(at, shafts->rays.count);
    Paths paths = load_paths(world, shafts, at);
    Scatterer scatterer;
    open_scatterer(&scatterer, world, space, at, &paths, hit, (Mask){0});
    Choice choice = {0};
    if (kind == SHAFTS_OF_LIGHTS)
        choice = choice_of_shaft(&world->lights, space, paths.slot, hit->surface.point, live);
    Floats odds = kind == SHAFTS_OF_LIGHTS ? odds_of_shaft(world, shafts, at, live, choice, depth)
                                           : odds_of_caustic_shaft(world, shafts, at, live);
    live &= weight_of_shaft(odds) > 0;
    paths.throughput = scale(paths.throughput, weight_of_shaft(odds) / odds);
    if (kind == SHAFTS_OF_PHOTONS) {
        gather_photons(world, view, &shafts->rays, at, &paths, &scatterer.bsdf, live, depth,
                       &space->gathered);
        return;
    }
    ShadowRays shadows = sample_lights(world, NULL, &paths, &scatterer, choice, depth);
    queue_shadow_rays(world, &space->shadows, &shadows, live);
}

/* Queues shadow rays for paths that have found their surfaces, and not yet their fog. */
APART void sample_shafts(const FlatWorld *world, const FlatView *view, ShaftKind kind,
                         uint32_t depth, Workspace *space) {
    start_shafts(world, kind, depth, space);
    find_fog_of_shafts(world, space);
    const RayQueue *rays = &space->shafts.rays;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES)
        light_shaft(world, view, kind, at,
                    shading_at(world, rays, at, registers_of(&space->tracer), hits), depth, space);
}
