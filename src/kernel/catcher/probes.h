/* The rays by which a shadow catcher finds how much of its light is blocked. */
#pragma once

#include "kernel/lights/sky.h"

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

/* Fills in the sky's radiance along each probe. */
APART void look_at_sky(const FlatSky *sky, Registers *registers, Probe *probes, uint32_t count) {
    for (uint32_t i = 0; sky->tape && i < count; i++)
        set_inputs(registers, RT_INPUT_X, i, probes[i].direction);
    if (sky->tape) run_tape_at_points(sky->tape, registers, count * LANES);
    for (uint32_t i = 0; i < count; i++) {
        Vecs direction = probes[i].direction;
        probes[i].light =
            sky->tape ? formula_radiance(sky->tape, registers, i)
            : sky->pixels
                ? sky_pixels(sky, cells_at(&sky->table, place_on_map(direction, sky->turn)))
                : gradient_radiance(sky, direction);
    }
}

INLINE Floats share_below_level(const FlatSky *sky, Vecs radiance) {
    return minimum(sky->table.level * sky->strength / sum_of(radiance), splat(1));
}

/* One by the cosine takes the sky up to its table's level, and one from the table takes what is
 * above. So each brings about the same light every time, as a ratio needs. Returns how many. */
INLINE uint32_t probes_of_sky(const FlatView *view, Vecs normal, Square dim, Square bright,
                              Registers *registers, Probe probes[2]) {
    const FlatSky *sky = &view->sky;
    probes[0].has_photons = (Mask){0};
    probes[0].direction = lambertian_sample(normal, dim);
    probes[0].reach = probes[1].reach = splat(INFINITY);
    probes[0].target = probes[1].target = splat_word(NO_LIGHT);
    if (!sky->table.rows) {
        look_at_sky(sky, registers, probes, 1);
        return 1;
    }
    SkySample drawn = sample_sky(sky, bright);
    probes[1].direction = drawn.direction;
    probes[1].has_photons = is_sky_sun(view->caustics, drawn.direction, drawn.pdf);
    look_at_sky(sky, registers, probes, 2);
    Floats above = (1 - share_below_level(sky, probes[1].light)) *
                   lambertian_pdf(normal, drawn.direction) / drawn.pdf;
    probes[0].light = scale(probes[0].light, share_below_level(sky, probes[0].light));
    probes[1].light = clamp_color(scale(probes[1].light, above), splat(1e36F));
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
                            Sampler sampler, Floats time, uint32_t depth, Registers *registers,
                            Probe probes[MOST_PROBES]) {
    Square dim = sample_2d(sampler, depth, DIM_CATCHER_SKY),
           bright = view->sky.table.rows ? sample_2d(sampler, depth, DIM_CATCHER_BRIGHT_SKY) : dim;
    uint32_t count = probes_of_sky(view, at->normal, dim, bright, registers, probes);
    if (world->lights.count == 0) return count;
    Floats of_sky = splat(0);
    for (uint32_t i = 0; i < count; i++) of_sky += sum_of(probes[i].light);
    return count + probes_of_lamps(&world->lights, view->caustics, at, sampler, time, depth, of_sky,
                                   probes + count);
}

/* All the light of many probes, which are not traced. A caustic is measured against this, since the
 * few that are may all have missed the light that it comes from. */
APART Vecs full_light(const FlatWorld *world, const FlatView *view, const Receivers *at,
                      Sampler sampler, Floats time, uint32_t depth, Registers *registers) {
    enum { MANY = 8 };
    const FlatLights *all = &world->lights;
    Vecs light = grey(splat(0));
    Square shift = sample_2d(sampler, depth, DIM_CATCHER_SKY);
    for (uint32_t i = 0, draws = view->sky.table.rows ? MANY : 1; i < draws; i++) {
        Square place = {((float)i + shift.u) / (float)draws,
                        fraction(shift.v + 0.618034F * (float)i)};
        Probe probes[2];
        for (uint32_t j = probes_of_sky(view, at->normal, place, place, registers, probes);
             j-- > 0;)
            light = add_scaled(light, splat(1 / (float)draws), probes[j].light);
    }
    for (uint32_t i = 0, draws = is_one_lamp(all) ? 1 : 2 * MANY; all->count && i < draws; i++)
        light = add_scaled(light, splat(1 / (float)draws),
                           probe_of_lamp(all, NULL, at, sampler, time, depth + i).light);
    return light;
}
