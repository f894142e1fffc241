/* Lights that have no formula for their points: sdfs, and fog that glows. A grid says roughly where
 * each is. A sample only takes its direction from there, and its ray finds what really lies that
 * way, so the grid can add noise but no bias. */
#pragma once

#include "kernel/lights/light_shapes.h"
#include "kernel/shapes/affine.h"
#include <math.h>

INLINE Mask is_gridded(const Lights *lights) { return (lights->flags & LIGHT_GRIDDED) != 0; }

INLINE bool any_gridded(const Lights *lights) { return lights->grids && any(is_gridded(lights)); }

INLINE Mask is_glow(const FlatLights *all, Words number) {
    return (number >= all->first_glow) & (number < all->count);
}

/* A FlatLightGrid in each lane. */
typedef struct {
    Vecs counts;
    Floats total;
    const float *sums[LANES];
} Grids;

/* The other lanes get that of the first of these. */
INLINE void gather_grids(Grids *grids, const Lights *lights, Mask chosen) {
    Words number = to_words(lights->core);
    number = choose_words(chosen, number, splat_word(number[__builtin_ctz(bits_of(chosen))]));
    Places records = places_in(lights->grids, sizeof(FlatLightGrid), number);
    Floats4 head = gather4(&records, offsetof(FlatLightGrid, counts));
    grids->counts = first_three(head);
    grids->total = head.w;
    for (size_t lane = 0; lane < LANES; lane++)
        grids->sums[lane] = lights->grids[number[lane]].sums;
}

/* In x the sum before each lane's cell, and in y that after it. */
INLINE Floats4 sums_at(const Grids *grids, Floats cell) {
    Words number = to_words(cell);
    Places places;
    for (size_t lane = 0; lane < LANES; lane++) places.at[lane] = grids->sums[lane] + number[lane];
    return gather4(&places, 0);
}

/* The number of one of `count` runs of `stride` cells from `first` on, by a binary search among
 * their shares. It stretches `u` for its next use. */
INLINE Floats choose_run(const Grids *grids, Floats first, Floats count, Floats stride, Floats *u) {
    Floats low = sums_at(grids, first).x, high = sums_at(grids, mul_add(count, stride, first)).x,
           base = low, target = minimum(*u * (high - low), high - low - 0.5F), run = splat(0);
    while (any(count > 1)) {
        Floats half = round_down(0.5F * count),
               middle = sums_at(grids, mul_add(run + half, stride, first)).x;
        Mask is_later = middle - base <= target;
        run += zero_unless(is_later, half);
        count = choose(is_later, count - half, half);
        low = choose(is_later, middle, low);
        high = choose(is_later, high, middle);
    }
    *u = (target - (low - base)) / (high - low);
    return run;
}

/* From the light's origin; 0 in the other lanes. It takes a slab by u, and a cell of that by v. */
APART Vecs point_in_grid(const Lights *lights, Mask chosen, Square at) {
    Grids grids;
    gather_grids(&grids, lights, chosen);
    Vecs counts = grids.counts;
    Floats slab = counts.x * counts.y, w = uniform_of(mix(mix((Words)at.u) + (Words)at.v));
    Floats z = choose_run(&grids, splat(0), counts.z, slab, &at.u),
           cell = choose_run(&grids, z * slab, slab, splat(1), &at.v),
           y = round_down((cell + 0.5F) / counts.x);
    Vecs place = {(cell - y * counts.x + at.v) / counts.x, (y + w) / counts.y,
                  (z + at.u) / counts.z};
    place = choose3(chosen, add_scaled(grey(splat(-1)), splat(2), place), grey(splat(0)));
    return blend(place, lights->x, lights->y, lights->z);
}

/* Rays on their way from cell to cell, after Amanatides and Woo. */
typedef struct {
    Floats start, length; /* of the part that is in the grid; the rest counts from that start */
    Floats cell;
    Vecs next, gap; /* to the next wall across each axis, and between two */
    Vecs stride;    /* what each does to the cell's number */
} GridWalk;

/* `rays` are in cells. */
INLINE GridWalk open_walk(Rays rays, Vecs counts) {
    Span span = {splat(0), splat(INFINITY)};
    Floats pace[3], next[3], stride[3], cell = splat(0), step = splat(1);
    for (size_t axis = 0; axis < 3; axis++) {
        pace[axis] = safe_inverse(component(rays.direction, axis));
        Floats low = -component(rays.origin, axis) * pace[axis],
               high = mul_add(component(counts, axis), pace[axis], low);
        span = (Span){maximum(minimum(low, high), span.enter),
                      minimum(maximum(low, high), span.leave)};
    }
    Vecs point = add_scaled(rays.origin, span.enter, rays.direction);
    for (size_t axis = 0; axis < 3; axis++) {
        Floats along = clamp(component(point, axis), splat(0), component(counts, axis)),
               number = minimum(round_down(along), component(counts, axis) - 1);
        next[axis] = (number + zero_unless(pace[axis] > 0, splat(1)) - along) * pace[axis];
        stride[axis] = times_sign(step, pace[axis]);
        cell = mul_add(number, step, cell);
        step *= component(counts, axis);
    }
    return (GridWalk){span.enter,
                      span.leave - span.enter,
                      cell,
                      {next[0], next[1], next[2]},
                      magnitudes((Vecs){pace[0], pace[1], pace[2]}),
                      {stride[0], stride[1], stride[2]}};
}

INLINE void step_on(GridWalk *walk, Floats wall) {
    Mask x = walk->next.x == wall, y = ~x & (walk->next.y == wall), z = ~x & ~y;
    walk->cell += choose(x, walk->stride.x, choose(y, walk->stride.y, walk->stride.z));
    walk->next = add(walk->next, (Vecs){zero_unless(x, walk->gap.x), zero_unless(y, walk->gap.y),
                                        zero_unless(z, walk->gap.z)});
}

/* How point_in_grid's points lie along a ray. */
typedef struct {
    Floats pdf;     /* over solid angle at its origin */
    Floats across;  /* over area, as seen from far away */
    Floats nearest; /* the distance to the first of them */
} GridCrossing;

APART GridCrossing cross_grid(const Lights *lights, Mask chosen, Rays rays) {
    Grids grids;
    gather_grids(&grids, lights, chosen);
    Vecs counts = grids.counts, offset = sub(rays.origin, lights->origin);
    Floats cells = counts.x * counts.y * counts.z;
    Duals duals = duals_of(lights);
    Floats eighth = dot(duals.x, lights->x); /* of the grid's volume */
    Matrices inward = {scale(duals.x, 0.5F * counts.x / eighth),
                       scale(duals.y, 0.5F * counts.y / eighth),
                       scale(duals.z, 0.5F * counts.z / eighth)};
    GridWalk walk = open_walk((Rays){add_scaled(times(&inward, offset), splat(0.5F), counts),
                                     times(&inward, rays.direction)},
                              counts);
    GridCrossing sum = {splat(0), splat(0), splat(INFINITY)};
    Floats passed = splat(0), steps = sum_of(counts);
    for (Mask going = chosen & (walk.length > 0); any(going); steps -= 1) {
        Floats4 sums = sums_at(&grids, clamp(walk.cell, splat(0), cells - 1));
        Floats wall = minimum(walk.next.x, minimum(walk.next.y, walk.next.z));
        Floats length = minimum(wall, walk.length) - passed, from = walk.start + passed;
        Floats share = zero_unless(going, (sums.y - sums.x) * length);
        sum.across += share;
        sum.pdf +=
            zero_unless(going, share * (from * (from + length) + length * length * (1.0F / 3)));
        sum.nearest = choose(share > 0, minimum(from, sum.nearest), sum.nearest);
        step_on(&walk, wall);
        passed = wall;
        going &= (passed < walk.length) & (steps > 0);
    }
    Floats gain = cells / (8 * eighth * grids.total);
    return (GridCrossing){clamp(sum.pdf * gain, splat(0), splat(1e30F)), sum.across * gain,
                          sum.nearest};
}
