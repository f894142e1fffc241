/* The rays by which a shadow catcher finds how much of its light is blocked. */
#pragma once

#include "kernel/catcher/catcher_sky.h"

enum { LAMP_PROBES = 4, MOST_PROBES = LAMP_PROBES + 2 };

/* As a share of the sky's light. */
#define FAINT_LAMPS 0.05F

/* A ray from a catcher, and the light that a matte surface would get by it if nothing were in the
 * way. */
typedef struct {
    Vecs direction, light;
    Floats reach;
    Words target;     /* see ShadowRays */
    Mask has_photons; /* its light shoots them */
} Probe;

/* One by the cosine takes the sky up to its table's level, and one from the table takes what is
 * above. So each brings about the same light every time, as a ratio needs. Returns how many. */
INLINE uint32_t probes_of_sky(const FlatView *view, Vecs normal, Square dim, Square bright,
                              Probe probes[2]) {
    const CatcherSky *table = view->catcher_sky;
    Vecs direction = lambertian_sample(normal, dim);
    Places places = places_in(table->dim, sizeof *table->dim, bin_of(direction, &(Floats){0}));
    probes[0] = (Probe){
        direction, first_three(gather4(&places, 0)), splat(INFINITY), splat_word(NO_LIGHT), {0}};
    if (!view->sky.table.rows) return 1;
    places =
        places_in(table->bright, sizeof *table->bright,
                  cell_among(bright.u * BRIGHT_DRAWS_SIDE, BRIGHT_DRAWS_SIDE) * BRIGHT_DRAWS_SIDE +
                      cell_among(bright.v * BRIGHT_DRAWS_SIDE, BRIGHT_DRAWS_SIDE));
    Floats4 drawn = gather4(&places, 0);
    direction = first_three(drawn);
    Vecs light = scale(first_three(gather4(&places, 4 * sizeof(float))),
                       lambertian_pdf(normal, direction) / drawn.w);
    probes[1] = (Probe){direction, clamp_color(light, splat(1e36F)), splat(INFINITY),
                        splat_word(NO_LIGHT), is_sky_sun(view->caustics, direction, drawn.w)};
    return 2;
}

/* A shadow has the opposite hue of the light that it lacks. From a model's own green screen, that
 * would stain the floor pink, so a principled light counts as a grey one. A textured light counts
 * by its mean, which keeps the ratio steady. */
APART Probe probe_of_lamp(const FlatLights *all, const FlatCaustics *caustics, const Receivers *at,
                          Sampler sampler, Floats time, uint32_t depth) {
    Choice choice = choose_light(all, at, sampler, depth, DIM_CATCHER_LIGHT_CHOICE);
    Lights lights;
    gather_lights(&lights, all, choice.light, time);
    LightSample sample =
        sample_light(&lights, at->point, sample_2d(sampler, depth, DIM_CATCHER_LIGHT));
    Floats pdf = choice.chance * sample.pdf;
    Floats share = zero_unless(pdf > 0, lambertian_pdf(at->normal, sample.direction) / pdf);
    Vecs color = choose3((lights.flags & LIGHT_PRINCIPLED) != 0, grey(sum_of(lights.color) / 3),
                         lights.color);
    return (Probe){
        sample.direction, clamp_color(scale(color, share), splat(1e36F)), sample.reach,
        choose_words((lights.flags & LIGHT_COVERED) != 0, choice.light, splat_word(NO_LIGHT)),
        caustics ? shoots_photons(caustics, &lights) : (Mask){0}};
}

INLINE bool is_one_lamp(const FlatLights *all) { return all->count == 1 && all->shape_count == 0; }

/* Lamps whose light differs from draw to draw get several probes, unless the first shows that they
 * are faint beside the `sky`, as the glowing parts of a model mostly are. Returns how many. */
INLINE uint32_t probes_of_lamps(const FlatLights *all, const FlatCaustics *caustics,
                                const Receivers *at, Sampler sampler, Floats time, uint32_t depth,
                                Floats sky, Probe probes[LAMP_PROBES]) {
    probes[0] = probe_of_lamp(all, caustics, at, sampler, time, depth);
    if (is_one_lamp(all)) return 1;
    Floats first = sum_of(probes[0].light);
    Mask several = (first == 0) | (first > FAINT_LAMPS * sky);
    if (!any(several)) return 1;
    for (uint32_t i = 0; i < LAMP_PROBES; i++) {
        if (i > 0) probes[i] = probe_of_lamp(all, caustics, at, sampler, time, depth + i);
        probes[i].light = scale(probes[i].light, choose(several, splat(1.0F / LAMP_PROBES),
                                                        splat(i == 0 ? 1.0F : 0.0F)));
    }
    return LAMP_PROBES;
}

/* Returns how many there are. */
INLINE uint32_t draw_probes(const FlatWorld *world, const FlatView *view, const Receivers *at,
                            Sampler sampler, Floats time, uint32_t depth,
                            Probe probes[MOST_PROBES]) {
    Square dim = sample_2d(sampler, depth, DIM_CATCHER_SKY),
           bright = view->sky.table.rows ? sample_2d(sampler, depth, DIM_CATCHER_BRIGHT_SKY) : dim;
    uint32_t count = probes_of_sky(view, at->normal, dim, bright, probes);
    if (world->lights.count == 0) return count;
    Floats of_sky = splat(0);
    for (uint32_t i = 0; i < count; i++) of_sky += sum_of(probes[i].light);
    return count + probes_of_lamps(&world->lights, view->caustics, at, sampler, time, depth, of_sky,
                                   probes + count);
}

/* All the light of many probes, which are not traced. A caustic is measured against this, since the
 * few that are may all have missed the light that it comes from. */
APART Vecs full_light(const FlatWorld *world, const FlatView *view, const Receivers *at,
                      Sampler sampler, Floats time, uint32_t depth) {
    enum { MANY = 8 };
    const FlatLights *all = &world->lights;
    Vecs light = grey(splat(0));
    Square shift = sample_2d(sampler, depth, DIM_CATCHER_SKY);
    for (uint32_t i = 0, draws = view->sky.table.rows ? MANY : 1; i < draws; i++) {
        Square place = {((float)i + shift.u) / (float)draws,
                        fraction(shift.v + 0.618034F * (float)i)};
        Probe probes[2];
        for (uint32_t j = probes_of_sky(view, at->normal, place, place, probes); j-- > 0;)
            light = add_scaled(light, splat(1 / (float)draws), probes[j].light);
    }
    for (uint32_t i = 0, draws = is_one_lamp(all) ? 1 : 2 * MANY; all->count && i < draws; i++)
        light = add_scaled(light, splat(1 / (float)draws),
                           probe_of_lamp(all, NULL, at, sampler, time, depth + i).light);
    return light;
}
