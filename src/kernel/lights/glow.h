/* The light of fog that glows. A ray takes the integral of the emission along it, from a few points
 * at even steps.
 *
 * A path's ray takes all that lies before its end. It gets to each point as often as light does
 * from there, so no transmittance is needed. A shadow ray takes all of one volume, and then ends at
 * one of the points, drawn by their light. MIS weighs the two by their directions, as it would for
 * a surface, so nothing grows without bound close to the fog or within it. */
#pragma once

#include "kernel/lights/mis.h"
#include "kernel/traversal/glow_search.h"
#include "kernel/workspace.h"

/* Later rays add less to a picture's noise. */
INLINE uint32_t glow_samples(const FlatWorld *world, uint32_t depth) {
    if (!(world->volumes.traits & FOG_VARYING_GLOW)) return 1;
    return depth == 0 ? MOST_GLOW_SAMPLES / 2 : MOST_GLOW_SAMPLES / 4;
}

typedef struct {
    Floats distances[MOST_GLOW_SAMPLES];
    Vecs light[MOST_GLOW_SAMPLES]; /* each one's term of the integral */
} GlowSamples;

/* The steps lengthen as the light fades, by `extinction` for each unit of distance. */
INLINE void sample_glow(const GlowSearch *search, const Stretches *some, uint32_t count,
                        Floats jitter, Floats extinction, Vecs absorption, GlowSamples *samples) {
    Floats length = some->to - some->from, depth = extinction * length,
           lost = 1 - exponential(-depth), steps[MOST_GLOW_SAMPLES];
    Mask fades = depth > 0.1F;
    for (uint32_t i = 0; i < count; i++) {
        Floats u = minimum(((float)i + jitter) / (float)count, splat(1 - 0x1p-24F)),
               left = 1 - u * lost;
        samples->distances[i] =
            some->from +
            (any(fades) ? choose(fades, -logarithm(left) / extinction, u * length) : u * length);
        steps[i] = choose(fades, lost / (extinction * left), length) / (float)count;
    }
    glow_on_stretches(search, some, samples->distances, count, samples->light);
    for (uint32_t i = 0; i < count; i++) {
        samples->light[i] = scale(samples->light[i], steps[i]);
        if (any(sum_of(absorption) > 0))
            samples->light[i] =
                mul(samples->light[i], transmittance_through(absorption, samples->distances[i]));
    }
}

/* Over stretches of these paths' rays. */
INLINE Vecs integrate_glow(const GlowSearch *search, const Stretches *some, const Paths *paths,
                           uint32_t depth) {
    uint32_t count = glow_samples(search->world, depth);
    GlowSamples samples;
    sample_glow(search, some, count, sample_1d(sampler_of(paths), depth, DIM_GLOW),
                least_of(paths->absorption), paths->absorption, &samples);
    Vecs light = grey(splat(0));
    for (uint32_t i = 0; i < count; i++) light = add(light, samples.light[i]);
    return light;
}

INLINE Floats mis_weight_of_glow(const FlatWorld *world, const FlatCaustics *caustics,
                                 const Paths *paths, Words volumes, Mask chosen) {
    Words number;
    for (size_t lane = 0; lane < LANES; lane++)
        number[lane] = light_of_fog(&world->lights, volume_at(world->fog, volumes[lane]));
    LastBounce last = last_bounce_of(paths, caustics);
    chosen &= (number < world->lights.count) & ((last.pdf > 0) | last.is_caustic);
    if (!any(chosen)) return splat(1);
    Lights lights;
    gather_lights(&lights, &world->lights, (Words)chosen & number, last.time);
    Floats pdf = cross_grid(&lights, chosen, (Rays){last.at.point, last.direction}).pdf;
    return choose(chosen & (pdf > 0), mis_weight_of_hit(&world->lights, &lights, &last, pdf),
                  splat(1));
}

/* For paths that have found the ends of their rays, and have yet to lose light to the media on the
 * way. If they have gone on since, it can be called again, for what lies `beyond`. */
APART void take_glow(const FlatWorld *world, const FlatCaustics *caustics, uint32_t depth,
                     bool beyond, Workspace *space) {
    PathQueue *queue = &space->paths;
    GlowSearch search = {world, stream_of(&space->tracer), .rays = &queue->rays};
    for (Stretches some; next_stretches(&search, &some);) {
        if (beyond) some.from = maximum(some.from, gather_floats(space->glow.taken, some.ray));
        some.live &= some.from < some.to;
        if (!any(some.live)) continue;
        Paths paths = gather_paths(world, queue, some.ray);
        Vecs light = integrate_glow(&search, &some, &paths, depth);
        Floats weight = mis_weight_of_glow(world, caustics, &paths, some.volume,
                                           some.live & (sum_of(light) > 0));
        add_light(space, paths.slot, some.live, mul(paths.throughput, scale(light, weight)));
    }
    memcpy(space->glow.taken, queue->rays.distance, queue->rays.count * sizeof(float));
}

/* What is sure of each lane's fog. */
INLINE Floats least_density_of(const FlatWorld *world, Words volumes) {
    Places records = places_in(world->fog->records[KIND_FOG], sizeof(FlatFog), volumes);
    Floats density;
    for (size_t lane = 0; lane < LANES; lane++) {
        const FlatFog *fog = records.at[lane];
        density[lane] = fog->tape ? 0 : fog->density;
    }
    return density * least_of(first_three(gather4(&records, offsetof(FlatFog, hue))));
}

/* Offers the samples to their rays, by weighted reservoir sampling. Each counts for its light times
 * a guess at the share of that which gets out. */
INLINE void offer_glow(GlowPicks *picks, const Stretches *some, const GlowSamples *samples,
                       uint32_t count, Floats density, Floats u) {
    Floats total = splat(0), distance = splat(0), worth = splat(1);
    Vecs light = grey(splat(0));
    for (uint32_t i = 0; i < count; i++) {
        Floats own =
            sum_of(samples->light[i]) * exponential(density * (some->from - samples->distances[i]));
        total += own;
        Mask takes = choose_with(zero_unless(own > 0, own / total), &u);
        light = choose3(takes, samples->light[i], light);
        distance = choose(takes, samples->distances[i], distance);
        worth = choose(takes, own, worth);
    }
    for (uint32_t bits = bits_of(some->live & (total > 0)); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        uint32_t ray = some->ray[lane];
        float before = picks->total[ray];
        picks->total[ray] += total[lane];
        if (u[lane] * picks->total[ray] < before) continue;
        picks->distance[ray] = distance[lane];
        for (size_t i = 0; i < 3; i++) picks->hue[i][ray] = component(light, i)[lane] / worth[lane];
    }
}

/* For each ray, draws a point of the volume that is its target. */
APART void pick_glow(const FlatWorld *world, ShadowQueue *queue, uint32_t count, Workspace *space) {
    RayQueue *rays = &queue->rays;
    memset(space->glow.total, 0, rays->count * sizeof(float));
    GlowSearch search = {world, stream_of(&space->tracer), rays, .lights = queue->target};
    for (Stretches some; next_stretches(&search, &some);) {
        Words seed = mix(~gather_words(rays->seed, some.ray) + (Words)some.from);
        Vecs absorption = gather3(queue->absorption, some.ray);
        Floats density = least_density_of(world, some.volume);
        GlowSamples samples;
        sample_glow(&search, &some, count, uniform_of(seed), density + least_of(absorption),
                    absorption, &samples);
        offer_glow(&space->glow, &some, &samples, count, density, uniform_of(mix(seed)));
    }
}

/* An estimate of the integral along each of the rays at `at`, from the point that it has drawn. */
INLINE Vecs picked_light(const GlowPicks *picks, uint32_t at) {
    Floats total = load(&picks->total[at]);
    return choose3(total > 0, scale(load3(picks->hue, at), total), grey(splat(0)));
}

/* Gives the shadow rays whose targets are volumes their ends and their light. */
APART void reach_glow(const FlatWorld *world, ShadowQueue *queue, uint32_t depth,
                      Workspace *space) {
    RayQueue *rays = &queue->rays;
    for (uint32_t at = 0; at < rays->count; at += LANES)
        store(&rays->distance[at], choose(is_glow(&world->lights, load_words(&queue->target[at])),
                                          splat(INFINITY), load(&rays->distance[at])));
    pick_glow(world, queue, glow_samples(world, depth), space);
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Words target = load_words(&queue->target[at]);
        Mask chosen = is_glow(&world->lights, target);
        Vecs light = picked_light(&space->glow, at);
        Floats reach = zero_unless(sum_of(light) > 0, load(&space->glow.distance[at]));
        scale_contributions(queue, at, choose3(chosen, light, grey(splat(1))));
        store(&rays->distance[at], choose(chosen, reach, load(&rays->distance[at])));
        store_words(&queue->target[at], choose_words(chosen, splat_word(NO_LIGHT), target));
    }
}
