/* Rays on their way through one field, and where they are in its grid. march.h moves them. */
#pragma once

#include "kernel/lanes/pool.h"
#include "kernel/shapes/field.h"
#include <math.h>

/* Places on a ray are lengths in the field's space, from `origin`. Values are multiplied by `side`,
 * so that they are positive until the ray crosses the surface. */
typedef struct {
    Words id;
    Vecs origin, direction;
    Floats start, pace; /* the ray's own distance to a place is start + pace * place */
    Floats end, reach;  /* where it meets the wall, and beyond where a hit is of no use */
    Floats side;        /* 1 outside, -1 inside, and 0 until that is known */

    Floats near, near_value, inverse_bound; /* there is no crossing before here */
    Floats far, far_value;                  /* there is one before here; or else infinite */
    Floats probe;                           /* where the value is to be found next */
    Floats trusted;      /* a probe up to here needs no proof that it skips nothing */
    Floats steps, tries; /* in all, and of those to close in on this crossing */
} Marchers;

enum { MARCHER_ROWS = sizeof(Marchers) / sizeof(Floats) };

typedef struct {
    _Alignas(64) PoolRow rows[MARCHER_ROWS];
    uint32_t count;

    /* The crossings that the last round found. */
    uint32_t found;
    PoolRow ids, faces;
    float distances[POOL + 16];
} March;

INLINE Marchers load_marchers(const March *march, uint32_t at) {
    Marchers marchers;
    load_rows(&marchers, march->rows, MARCHER_ROWS, at);
    return marchers;
}

INLINE void keep_marchers(March *march, const Marchers *marchers, Mask chosen) {
    march->count = pack_rows(march->rows, MARCHER_ROWS, march->count, marchers, bits_of(chosen));
}

/* Its number along each axis. */
INLINE Vecs cell_at(const FlatField *field, const Marchers *m, Floats place) {
    Vecs p = add_scaled(m->origin, place, m->direction);
    Floats cell[3];
    for (size_t axis = 0; axis < 3; axis++) {
        float count = field->counts[axis];
        Floats along = mul_add(component(p, axis), splat(1 / field->sides[axis]), splat(count / 2));
        cell[axis] = to_floats(to_words(clamp(along, splat(0), splat(count - 1))));
    }
    return (Vecs){cell[0], cell[1], cell[2]};
}

INLINE Floats inverse_bound_in(const FlatField *field, Vecs cell, Floats side) {
    Floats index = (cell.z * field->counts[1] + cell.y) * field->counts[0] + cell.x;
    Words both = gather_words(field->inverse_bounds, to_words(index));
    return (Floats)choose_words(side < 0, both << 16, both & 0xFFFF0000U);
}

/* How far the chosen rays, which are in empty cells, get by leaping over those. A leap goes a
 * little way into the next cell, so that rounding cannot hold a ray back. The other lanes wait
 * meanwhile, so the leaps of a round are kept to about what the tape costs. */
INLINE Floats leap(const FlatField *field, const Marchers *m, Mask chosen, Vecs cell,
                   Floats inverse_bound) {
    Vecs inverse = {safe_inverse(m->direction.x), safe_inverse(m->direction.y),
                    safe_inverse(m->direction.z)};
    Floats place = m->near, stop = minimum(m->end, m->reach);
    for (uint32_t leaps = 3 + field->tape->step_count / 16 + 16 * field->chain_count;;) {
        Floats out = m->end;
        for (size_t axis = 0; axis < 3; axis++) {
            Floats cells = component(cell, axis) + (0.5F - field->counts[axis] / 2) +
                           times_sign(-inverse_bound - (0.5F - 0x1p-7F), component(inverse, axis));
            Floats gap = cells * field->sides[axis] - component(m->origin, axis);
            out = minimum(gap * component(inverse, axis), out);
        }
        chosen &= out > place;
        place = choose(chosen, out, place);
        chosen &= place < stop;
        if (!any(chosen) || --leaps == 0) return place;
        cell = cell_at(field, m, place);
        inverse_bound = inverse_bound_in(field, cell, m->side);
        chosen &= inverse_bound < 0;
        if (!any(chosen)) return place;
    }
}

/* Has the chosen rays probe next where they come out of the empty cells. Returns those that have
 * nothing left to find. */
INLINE Mask skip_empty_cells(const FlatField *field, Marchers *m, Mask chosen, Vecs cell,
                             Floats inverse_bound) {
    if (!any(chosen)) return chosen;
    Floats place = leap(field, m, chosen, cell, inverse_bound);
    chosen &= place > m->near;
    m->probe = choose(chosen, place, m->probe);
    m->trusted = choose(chosen, place, m->trusted);
    m->near_value = choose(chosen, splat(1e30F), m->near_value); /* it tells nothing of there */
    return chosen & ((place > m->reach) | ((place >= m->end) & (m->side > 0)));
}

/* Adds the chosen rays, which are in the field's space, unless they pass its walls by. A march must
 * have room for LANES more. */
INLINE void enlist_marchers(const FlatField *field, March *march, Mask chosen, Words id, Rays rays,
                            Floats reach) {
    Floats enter = splat(0), leave = splat(INFINITY);
    for (size_t axis = 0; axis < 3; axis++) {
        Floats inverse = safe_inverse(component(rays.direction, axis));
        Floats low = (field->low[axis] - component(rays.origin, axis)) * inverse,
               high = (field->high[axis] - component(rays.origin, axis)) * inverse;
        enter = maximum(minimum(low, high), enter);
        leave = minimum(maximum(low, high), leave);
    }
    chosen &= (enter < leave) & (enter <= reach);
    if (!any(chosen)) return;
    Floats pace = 1 / length(rays.direction);
    Marchers m = {.id = id,
                  .origin = add_scaled(rays.origin, enter, rays.direction),
                  .direction = scale(rays.direction, pace),
                  .start = enter,
                  .pace = pace,
                  .end = minimum((leave - enter) / pace, splat(4)), /* more than a diagonal */
                  .reach = (reach - enter) / pace,
                  .near_value = splat(1e30F),
                  .far = splat(INFINITY)};
    Vecs cell = cell_at(field, &m, m.near);
    Floats inverse_bound = inverse_bound_in(field, cell, splat(1));
    m.side = zero_unless((enter > 0) | (inverse_bound < 0), splat(1));
    chosen &= ~skip_empty_cells(field, &m, chosen & (inverse_bound < 0), cell, inverse_bound);
    keep_marchers(march, &m, chosen);
}
