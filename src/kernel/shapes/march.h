/* Finds where rays cross a field's surface.
 *
 * This is sphere tracing with the survey's inverse bound in place of a promise that the formula is
 * a distance. A hit is a change of sign, and never a value that is merely small, so a step that was
 * too long loses nothing but what it jumps clean over. All the rays take one step a round, and
 * those that go on are packed, so the tape runs on full vectors. */
#pragma once

#include "kernel/shapes/marchers.h"

/* The step along or away from a surface, however near that is. */
#define FIELD_STRIDE 0x1p-9F

typedef enum {
    MARCH_TO_FIRST,
    MARCH_TO_ANY, /* the distance need not be exact */
    MARCH_THROUGH,
} MarchGoal;

/* The distance that is sure to be free. An inverse bound holds only as far as the next cells. */
INLINE Floats room_for(const FlatField *field, Floats value, Floats inverse_bound) {
    return minimum(value * inverse_bound, splat(field->cell));
}

/* `slope` is how the room has been changing along the ray. If it goes on so, a probe can be farther
 * than the room, and its own room will prove that nothing lies between. Close to the surface the
 * probe goes just past where the crossing is expected. That excess grows with the steps, and ends
 * any march within about 700. */
INLINE void plan_step(const FlatField *field, Marchers *m, Floats slope) {
    Floats room = room_for(field, m->near_value, m->inverse_bound);
    Floats expected = choose(slope < 0, room / -slope, splat(FIELD_STRIDE));
    Floats excess = field->precision * mul_add(m->steps, m->steps * 0x1p-8F, splat(0.5F));
    Floats safe = maximum(minimum(expected, splat(FIELD_STRIDE)) + excess, room);
    slope = clamp(slope, splat(-1), splat(0.6F));
    Floats bold = room * (1 + 0.8F * (1 + slope) / (1 - slope));
    m->trusted = m->near + safe;
    m->probe = minimum(m->near + maximum(bold, safe), m->end);
}

/* The share of the way from `near` to `far` at which a straight line crosses. */
INLINE Floats secant_share(const Marchers *m) {
    return clamp(m->near_value / (m->near_value - m->far_value), splat(1e-6F), splat(1));
}

/* False position, kept off the ends so that both close in. If slow, every other try halves. */
INLINE Floats closer_probe(const FlatField *field, const Marchers *m) {
    Floats width = m->far - m->near, least = minimum(1.5F * field->precision / width, splat(0.5F));
    Mask halves = (m->tries > 2) & ((to_words(m->tries) & 1) != 0);
    least = choose(halves, splat(0.5F), least);
    return mul_add(width, clamp(secant_share(m), least, 1 - least), m->near);
}

/* Takes in the value at the probe, and plans the next. Returns the rays that are done. */
INLINE Mask take_value(const FlatField *field, Marchers *m, Mask live, Floats value) {
    Mask fresh = m->side == 0;
    m->side = choose(fresh, times_sign(splat(1), value), m->side);
    value *= m->side;
    Vecs cell = cell_at(field, m, m->probe);
    Floats here = inverse_bound_in(field, cell, m->side),
           inverse_bound = choose(here > 0, here, m->inverse_bound);
    Floats stride = m->probe - m->near;
    Floats rooms =
        room_for(field, m->near_value, m->inverse_bound) + room_for(field, value, inverse_bound);
    Mask sure = (m->far < INFINITY) | (m->probe <= m->trusted);
    Mask crossed = sure & (value < 0), onward = (value > 0) & (sure | (rooms >= stride));
    Floats slope = choose(onward, (value - m->near_value) * inverse_bound / stride, splat(-1));

    m->near = choose(onward, m->probe, m->near);
    m->near_value = choose(onward, value, m->near_value);
    m->inverse_bound = choose(onward, inverse_bound, m->inverse_bound);
    m->far = choose(crossed, m->probe, m->far);
    m->far_value = choose(crossed, value, m->far_value);
    m->steps += 1;

    /* A ray that starts within the walls has most often just left the surface. */
    plan_step(field, m, choose(fresh, splat(0), maximum(slope, splat(-1))));
    Mask closing = m->far < INFINITY;
    m->tries = zero_unless(closing, m->tries + 1);
    if (any(closing)) m->probe = choose(closing, closer_probe(field, m), m->probe);
    return skip_empty_cells(field, m, live & onward & ~closing & (here < 0), cell, here) |
           (m->near > m->reach);
}

/* The chosen rays go on from the far side of the crossing that they have found. */
INLINE void cross_over(Marchers *m, Mask chosen) {
    m->side = choose(chosen, -m->side, m->side);
    m->near = choose(chosen, m->far, m->near);
    m->near_value = choose(chosen, -m->far_value, m->near_value);
    m->far = choose(chosen, splat(INFINITY), m->far);
    m->trusted = choose(chosen, m->near + FIELD_STRIDE, m->trusted);
    m->probe = choose(chosen, minimum(m->trusted, m->end), m->probe);
    m->tries = zero_unless(~chosen, m->tries);
}

/* Adds the crossings that are settled to those found. Returns the rays that are done. */
INLINE Mask report_crossings(const FlatField *field, March *march, MarchGoal goal, Marchers *m,
                             Mask live) {
    Mask crosses = m->far - m->near <= 2 * field->precision;
    if (goal == MARCH_TO_ANY) crosses |= m->far < m->reach;
    Mask ends = ~crosses & (m->near >= m->end), inside = m->side < 0;
    uint32_t bits = bits_of(live & (crosses | (ends & inside))), at = march->found;
    if (!bits) return ends;
    Floats place = choose(ends, m->end, mul_add(m->far - m->near, secant_share(m), m->near));
    Words face = ((Words)inside & FIELD_GOES_OUT) | ((Words)(ends | (m->far == 0)) & FIELD_WALL);
    store_packed(&march->ids[at], m->id, bits);
    store_packed(&march->faces[at], face, bits);
    store_packed(&march->distances[at], (Words)mul_add(place, m->pace, m->start), bits);
    march->found = at + count_bits(bits);
    if (goal != MARCH_THROUGH) return ends | crosses;
    cross_over(m, crosses);
    return ends;
}

/* One step of each ray. */
APART void march_round(const FlatField *field, Registers *registers, March *march, MarchGoal goal) {
    uint32_t count = march->count;
    march->count = march->found = 0;
    if (count == 0) return;
    Vecs points[POOL / LANES];
    Floats values[POOL / LANES];
    for (uint32_t at = 0; at < count; at += LANES) {
        Marchers m = load_marchers(march, at);
        points[at / LANES] = add_scaled(m.origin, m.probe, m.direction);
    }
    field_values(field, registers, points, count, values);
    for (uint32_t at = 0; at < count; at += LANES) {
        Marchers m = load_marchers(march, at);
        Mask live = lanes_in_use(at, count);
        Mask done = take_value(field, &m, live, values[at / LANES]);
        done |= report_crossings(field, march, goal, &m, live);
        keep_marchers(march, &m, live & ~done);
    }
}
