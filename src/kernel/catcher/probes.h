/* The rays by which a shadow catcher finds how much of its light is blocked. */
#pragma once

#include "kernel/catcher/catcher_sky.h"

enum { LAMP_PROBES = 4, MOST_PROBES = LAMP_PROBES + 2, CANDIDATES = 8 };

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

/* This and the next share the sky. One by the cosine takes it up to its table's level, and one from
 * the table takes what is above. So each brings about the same light every time, as a ratio needs.
 */
INLINE Probe probe_of_dim_sky(const FlatView *view, Vecs normal, Square at) {
    const CatcherSky *table = view->catcher_sky;
    Vecs direction = lambertian_sample(normal, at);
    Places places = places_in(table->dim, sizeof *table->dim, bin_of(direction, &(Floats){0}));
    return (Probe){
        direction, first_three(gather4(&places, 0)), splat(INFINITY), splat_word(NO_LIGHT), {0}};
}

INLINE Probe probe_of_bright_sky(const FlatView *view, Vecs normal, Square at) {
    enum { SIDE = BRIGHT_DRAWS_SIDE };
    const CatcherSky *table = view->catcher_sky;
    Places places = places_in(table->bright, sizeof *table->bright,
                              cell_among(at.u * SIDE, SIDE) * SIDE + cell_among(at.v * SIDE, SIDE));
    Floats4 drawn = gather4(&places, 0);
    Vecs direction = first_three(drawn),
         light = scale(first_three(gather4(&places, 4 * sizeof(float))),
                       lambertian_pdf(normal, direction) / drawn.w);
    return (Probe){direction, clamp_color(light, splat(1e36F)), splat(INFINITY),
                   splat_word(NO_LIGHT), is_sky_sun(view->caustics, direction, drawn.w)};
}

/* The members of a lattice, which is shifted as a whole. */
INLINE Square candidate_at(Square shift, uint32_t number) {
    return (Square){fraction(shift.u + (float)number / CANDIDATES),
                    fraction(shift.v + (float)(3 * number) / CANDIDATES)};
}

/* Most of a floor is far from its subject, and most probes from there could meet nothing. So of
 * several candidates, one probe stands for those that head for the box around the blockers, by
 * resampled importance sampling. The light of the others is `clear`. */
typedef struct {
    Probe probe;
    Vecs clear;
    Floats choice;
} Reservoir;

INLINE void offer_candidate(Reservoir *reservoir, const FlatWorld *world, Vecs from,
                            const Probe *candidate, Vecs light) {
    Probe *chosen = &reservoir->probe;
    Span span = span_in_box(&world->blockers, (Rays){from, candidate->direction},
                            (Span){splat(0), splat(INFINITY)});
    Floats meets = zero_unless(span.enter <= span.leave, splat(1));
    reservoir->clear = add_scaled(reservoir->clear, 1 - meets, light);
    if (!any(meets > 0)) return;
    chosen->light = add_scaled(chosen->light, meets, light);
    Mask takes =
        choose_with(clamp(meets * sum_of(light) / sum_of(chosen->light), splat(0), splat(1)),
                    &reservoir->choice);
    chosen->direction = choose3(takes, candidate->direction, chosen->direction);
    chosen->has_photons = (takes & candidate->has_photons) | (~takes & chosen->has_photons);
}

/* Each colour's share of the two. */
INLINE Vecs share_of_pair(Vecs light, Vecs other) {
    Vecs both = add(add(light, other), grey(splat(1e-30F)));
    return (Vecs){light.x / both.x, light.y / both.y, light.z / both.z};
}

/* Returns how many there are. Each pair of candidates counts the same, however much light it has,
 * so that a shadow does not depend on their number. */
INLINE uint32_t probes_of_sky(const FlatWorld *world, const FlatView *view, const Receivers *at,
                              Sampler sampler, uint32_t depth, Probe probes[2], Vecs *clear) {
    uint32_t count = view->sky.table.rows ? 2 : 1;
    Square choices = sample_2d(sampler, depth, DIM_CATCHER_CANDIDATES),
           of_dim = sample_2d(sampler, depth, DIM_CATCHER_SKY),
           of_bright = sample_2d(sampler, depth, DIM_CATCHER_BRIGHT_SKY);
    Probe none = {at->normal, grey(splat(0)), splat(INFINITY), splat_word(NO_LIGHT), {0}};
    Reservoir all[2] = {{none, none.light, choices.u}, {none, none.light, choices.v}};
    Vecs total = none.light;
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        Probe dim = probe_of_dim_sky(view, at->normal, candidate_at(of_dim, i)),
              bright = count == 2
                           ? probe_of_bright_sky(view, at->normal, candidate_at(of_bright, i))
                           : none;
        total = add_scaled(total, splat(1.0F / (CANDIDATES * CANDIDATES)),
                           add(dim.light, bright.light));
        offer_candidate(&all[0], world, at->point, &dim, share_of_pair(dim.light, bright.light));
        if (count == 2)
            offer_candidate(&all[1], world, at->point, &bright,
                            share_of_pair(bright.light, dim.light));
    }
    *clear = mul(total, add(all[0].clear, all[1].clear));
    for (size_t i = 0; i < 2; i++) {
        probes[i] = all[i].probe;
        probes[i].light = mul(total, probes[i].light);
    }
    return count;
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

/* Returns how many there are. `clear` gets the light that needs none. */
INLINE uint32_t draw_probes(const FlatWorld *world, const FlatView *view, const Receivers *at,
                            Sampler sampler, Floats time, uint32_t depth, Probe probes[MOST_PROBES],
                            Vecs *clear) {
    uint32_t count = probes_of_sky(world, view, at, sampler, depth, probes, clear);
    if (world->lights.count == 0) return count;
    Floats of_sky = sum_of(*clear);
    for (uint32_t i = 0; i < count; i++) of_sky += sum_of(probes[i].light);
    return count + probes_of_lamps(&world->lights, view->caustics, at, sampler, time, depth, of_sky,
                                   probes + count);
}

/* All the light, by many probes that are not traced. A caustic is measured against this, since the
 * few that are may all have missed the light that it comes from. */
APART Vecs full_light(const FlatWorld *world, const FlatView *view, const Receivers *at,
                      Sampler sampler, Floats time, uint32_t depth) {
    enum { MANY = 16 };
    const FlatLights *all = &world->lights;
    Vecs light;
    Probe probes[2];
    for (uint32_t i = probes_of_sky(world, view, at, sampler, depth, probes, &light); i-- > 0;)
        light = add(light, probes[i].light);
    for (uint32_t i = 0, draws = is_one_lamp(all) ? 1 : MANY; all->count && i < draws; i++)
        light = add_scaled(light, splat(1 / (float)draws),
                           probe_of_lamp(all, NULL, at, sampler, time, depth + i).light);
    return light;
}
