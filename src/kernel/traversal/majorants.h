/* Rays through a grid of majorants, which are bounds on the density of fog in each cell. */
#pragma once

#include "kernel/shapes/intersection.h"

typedef struct {
    Floats passed; /* the distance along the ray */
    Floats share;  /* the majorant there */
} Flight;

/* Goes on from `passed` until the chosen rays have been through `depth`, which is in lengths at the
 * greatest density, or beyond `length`. The rays are in the formula's coordinates. */
INLINE Flight fly_through_majorants(const FlatMajorants *grid, Rays rays, Floats passed,
                                    Floats length, Floats depth, Mask chosen) {
    Vecs origin = scale(sub(rays.origin, splat3(grid->low)), splat(grid->scale)),
         direction = scale(rays.direction, splat(grid->scale));
    Vecs inverse = {safe_inverse(direction.x), safe_inverse(direction.y),
                    safe_inverse(direction.z)};
    /* Only the rounding of a very distant ray can make its way longer than this. */
    Floats end = minimum(length, 4 * MAX_MAJORANTS_ALONG / largest_magnitude(direction));
    Flight flight = {passed, splat(1)};
    for (Mask going = chosen; any(going);) {
        Vecs point = add_scaled(origin, flight.passed, direction);
        Floats index = splat(0), stride = splat(INFINITY);
        for (size_t axis = 3; axis-- > 0;) {
            Floats along = component(point, axis), cell = round_down(along),
                   pace = component(inverse, axis);
            index = mul_add(index, splat(grid->counts[axis]),
                            clamp(cell, splat(0), splat(grid->counts[axis] - 1)));
            Floats gap = choose(pace > 0, cell - along + 1, along - cell) + MAJORANT_OVERSTEP;
            stride = minimum(gap * absolute(pace), stride);
        }
        flight.share = choose(going, gather_floats(grid->shares, to_words(index)), flight.share);
        Floats held = flight.share * stride;
        Mask stops = depth < held;
        flight.passed += zero_unless(going, choose(stops, depth / flight.share, stride));
        depth -= held;
        going &= ~stops & (flight.passed < end);
    }
    flight.passed = choose(flight.passed < end, flight.passed, length);
    return flight;
}
