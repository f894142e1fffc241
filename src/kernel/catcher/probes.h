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

/* A normal as a sum along the axes of the sky's tables. No cosine to it is above the sum of those
 * to its parts, so the tables of those three sides hold all the light that it gets. */
typedef struct {
    Vecs normal, parts[3];
    Floats shares[3]; /* the parts' lengths */
    Words sides[3];
    bool is_on_first_axis; /* in all lanes, as a floor is */
} Facing;

INLINE void find_facing(const CatcherSky *table, Vecs normal, Facing *facing) {
    facing->normal = normal;
    for (uint32_t i = 0; i < 3; i++) {
        Floats along = dot(normal, splat3(table->axes[i]));
        along = zero_unless(absolute(along) > 1e-4F, along);
        facing->parts[i] = scale(splat3(table->axes[i]), along);
        facing->shares[i] = absolute(along);
        facing->sides[i] = 2 * i + ((Words)(along < 0) & 1);
    }
    facing->is_on_first_axis = !any(facing->shares[1] + facing->shares[2] > 0);
}

/* A draw of one of those sides, by the `light` of each. Its own light is the share of their sum
 * that it stands for. That is the same every time for a normal along an axis, as a ratio needs. */
INLINE Probe probe_of_sky(const FlatCaustics *caustics, const SkyPart *part, const Facing *facing,
                          Vecs light, Square at) {
    enum { SIDE = CATCHER_DRAWS_SIDE };
    Words side = facing->sides[0];
    if (!facing->is_on_first_axis) {
        Mask is_first = choose_with(light.x / sum_of(light), &at.u);
        Mask is_second =
            choose_with(choose(is_first, splat(1), light.y / (light.y + light.z)), &at.u);
        side = choose_words(is_first, side,
                            choose_words(is_second, facing->sides[1], facing->sides[2]));
    }
    Words cell = cell_among(at.u * SIDE, SIDE) * SIDE + cell_among(at.v * SIDE, SIDE);
    Places places = places_in(part->draws, sizeof(CatcherDraw), side * CATCHER_DRAWS + cell);
    Floats4 drawn = gather4(&places, 0);
    Probe probe = {first_three(drawn), first_three(gather4(&places, offsetof(CatcherDraw, light))),
                   splat(INFINITY), splat_word(NO_LIGHT),
                   is_sky_sun(caustics, first_three(drawn), drawn.w)};
    if (facing->is_on_first_axis) return probe;
    Floats bound = splat(1e-20F);
    for (size_t i = 0; i < 3; i++)
        bound += maximum(dot(facing->parts[i], probe.direction), splat(0));
    probe.light =
        scale(probe.light, clamp(dot(facing->normal, probe.direction) / bound, splat(0), splat(1)));
    return probe;
}

/* The members of a lattice, which is shifted as a whole. */
INLINE Square candidate_at(Square shift, uint32_t number) {
    return (Square){(fraction(shift.u * CANDIDATES) + (float)number) / CANDIDATES,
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
                            const Probe *candidate) {
    Vecs light = candidate->light;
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

INLINE Reservoir probe_part_of_sky(const FlatWorld *world, const FlatCaustics *caustics,
                                   const SkyPart *part, const Facing *facing, Vecs from,
                                   Square shift, Floats choice) {
    Vecs black = grey(splat(0)),
         light = {facing->shares[0] * gather_floats(part->light, facing->sides[0]),
                  facing->shares[1] * gather_floats(part->light, facing->sides[1]),
                  facing->shares[2] * gather_floats(part->light, facing->sides[2])};
    /* The candidates leave the first digits of the shift unused. With those in the choice, the
     * probes of a pixel are as well spread as its shifts. */
    choice = (round_down(shift.u * CANDIDATES) + choice) / CANDIDATES;
    Reservoir reservoir = {
        {facing->normal, black, splat(INFINITY), splat_word(NO_LIGHT), {0}}, black, choice};
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        Probe candidate = probe_of_sky(caustics, part, facing, light, candidate_at(shift, i));
        offer_candidate(&reservoir, world, from, &candidate);
    }
    reservoir.probe.light = scale(reservoir.probe.light, sum_of(light) / CANDIDATES);
    reservoir.clear = scale(reservoir.clear, sum_of(light) / CANDIDATES);
    return reservoir;
}

/* One for its dim part, and one for its bright part if it has any. Returns how many there are. */
INLINE uint32_t probes_of_sky(const FlatWorld *world, const FlatView *view, const Receivers *at,
                              Sampler sampler, uint32_t depth, Probe probes[2], Vecs *clear) {
    uint32_t count = view->sky.table.rows ? 2 : 1;
    Square choices = sample_2d(sampler, depth, DIM_CATCHER_CANDIDATES);
    Facing facing;
    find_facing(view->catcher_sky, at->normal, &facing);
    *clear = grey(splat(0));
    for (uint32_t i = 0; i < count; i++) {
        Reservoir reservoir = probe_part_of_sky(
            world, i ? view->caustics : NULL, &view->catcher_sky->parts[i], &facing, at->point,
            sample_2d(sampler, depth, i ? DIM_CATCHER_BRIGHT_SKY : DIM_CATCHER_SKY),
            i ? choices.v : choices.u);
        probes[i] = reservoir.probe;
        *clear = add(*clear, reservoir.clear);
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
    if (any_gridded(&lights)) make_like_ball(&lights, at->point, &sample);
    Floats pdf = choice.chance * sample.pdf;
    Floats share = zero_unless(pdf > 0, lambertian_pdf(at->normal, sample.direction) / pdf);
    Vecs color = choose3((lights.flags & LIGHT_PRINCIPLED) != 0, grey(sum_of(lights.color) / 3),
                         lights.color);
    return (Probe){sample.direction, clamp_color(scale(color, share), splat(1e36F)), sample.reach,
                   choose_words((lights.flags & (LIGHT_COVERED | LIGHT_GRIDDED)) == LIGHT_COVERED,
                                choice.light, splat_word(NO_LIGHT)),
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
