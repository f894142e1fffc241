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

/* The other lanes get that of the first of these. */
INLINE Places grids_of(const Lights *lights, Mask chosen) {
    Words number = to_words(lights->core);
    number = choose_words(chosen, number, splat_word(number[__builtin_ctz(bits_of(chosen))]));
    return places_in(lights->grids, sizeof(FlatLightGrid), number);
}

/* Of `count` runs of `stride` cells from `first` on, by their shares. It stretches `u` again. */
INLINE uint32_t choose_run(const float *sums, uint32_t first, uint32_t count, uint32_t stride,
                           float *u) {
    float low = sums[first], total = sums[first + count * stride] - low,
          target = fminf(*u * total, total - 0.5F);
    for (; count > 1; count -= count / 2)
        first += sums[first + count / 2 * stride] - low <= target ? count / 2 * stride : 0;
    *u = (target - (sums[first] - low)) / (sums[first + stride] - sums[first]);
    return first;
}

/* From the light's origin; 0 in the other lanes. It takes a slab by u, and a cell of that by v. */
APART Vecs point_in_grid(const Lights *lights, Mask chosen, Square at) {
    Places grids = grids_of(lights, chosen);
    Vecs place = {at.v, uniform_of(mix(mix((Words)at.u) + (Words)at.v)), at.u};
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        const FlatLightGrid *grid = grids.at[lane];
        uint32_t row = (uint32_t)grid->counts[0], slab = row * (uint32_t)grid->counts[1];
        float u = at.u[lane], v = at.v[lane];
        uint32_t first = choose_run(grid->sums, 0, (uint32_t)grid->counts[2], slab, &u),
                 cell = choose_run(grid->sums, first, slab, 1, &v) - first, y = cell / row,
                 z = first / slab;
        place.x[lane] = ((float)(cell % row) + v) / grid->counts[0];
        place.y[lane] = ((float)y + place.y[lane]) / grid->counts[1];
        place.z[lane] = ((float)z + u) / grid->counts[2];
    }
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
    Places grids = grids_of(lights, chosen);
    Floats4 head = gather4(&grids, offsetof(FlatLightGrid, counts));
    Vecs counts = first_three(head), offset = sub(rays.origin, lights->origin);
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
        Words cell = to_words(clamp(walk.cell, splat(0), cells - 1));
        Floats share, wall = minimum(walk.next.x, minimum(walk.next.y, walk.next.z));
        for (size_t lane = 0; lane < LANES; lane++) {
            const float *sums = ((const FlatLightGrid *)grids.at[lane])->sums + cell[lane];
            share[lane] = sums[1] - sums[0];
        }
        Floats length = minimum(wall, walk.length) - passed, from = walk.start + passed;
        share = zero_unless(going, share * length);
        sum.across += share;
        sum.pdf += zero_unless(going, share * (from * (from + length) + length * length / 3));
        sum.nearest = choose(share > 0, minimum(from, sum.nearest), sum.nearest);
        step_on(&walk, wall);
        passed = wall;
        going &= (passed < walk.length) & (steps > 0);
    }
    Floats gain = cells / (8 * eighth * head.w);
    return (GridCrossing){clamp(sum.pdf * gain, splat(0), splat(1e30F)), sum.across * gain,
                          sum.nearest};
}
