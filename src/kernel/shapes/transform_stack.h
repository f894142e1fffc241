/* The transforms between an instance's space and the one around it. Only a turn in the shutter's
 * time needs more than one. */
#pragma once

#include "kernel/lanes/elementary.h"
#include "kernel/shapes/affine.h"

typedef struct {
    const FlatTransform *first[LANES];
    Words count; /* may be 0 */
} TransformStacks;

/* The transforms in one place of each transform stack, at one moment. */
typedef struct {
    Affines map;
    Vecs axis, turn; /* the turn's cosine and sine */
    Mask present, turns;
} Transforms;

INLINE uint32_t tallest_stack(const TransformStacks *stacks) {
    uint32_t longest = 0;
    while (any((Ints)stacks->count > (int32_t)longest)) longest++;
    return longest;
}

/* For a `number` that some stack reaches. Mostly all the lanes are in one instance. */
INLINE Transforms transforms_at(const TransformStacks *stacks, uint32_t number, Floats time) {
    static const FlatTransform none;
    Places places;
    for (int i = 0; i < LANES; i++)
        places.at[i] = number < stacks->count[i] ? &stacks->first[i][number] : &none;
    Mask present = (Ints)stacks->count > (int32_t)number;
    const FlatTransform *first = places.at[__builtin_ctz(bits_of(present))];
    if (first->turns == 0 && !(bits_of(present) & ~lanes_at(&places, first)))
        return (Transforms){
            splat_affine(&first->affine, time), grey(splat(0)), grey(splat(0)), present, {0}};
    Floats4 spin = gather4(&places, offsetof(FlatTransform, axis));
    Transforms transforms = {gather_affines(&places, offsetof(FlatTransform, affine), time),
                             first_three(spin), grey(splat(0)), present, spin.w != 0};
    if (any(transforms.turns)) transforms.turn = turned_by(time * spin.w);
    return transforms;
}

/* Rodrigues' formula. A `sense` of -1 turns back. */
INLINE Vecs spun(const Transforms *transforms, float sense, Vecs v) {
    if (!any(transforms->turns)) return v;
    Vecs along = scale(transforms->axis, dot(transforms->axis, v));
    Vecs turned = add_scaled(add_scaled(along, transforms->turn.x, sub(v, along)),
                             sense * transforms->turn.y, cross(transforms->axis, v));
    return choose3(transforms->turns, turned, v);
}

INLINE Vecs direction_outward(const Transforms *transforms, Vecs v) {
    return choose3(transforms->present, spun(transforms, 1, times(&transforms->map.outward, v)), v);
}

INLINE Vecs point_outward(const Transforms *transforms, Vecs p) {
    Vecs outer = add(times(&transforms->map.outward, p), transforms->map.position);
    return choose3(transforms->present, spun(transforms, 1, outer), p);
}

APART void rays_through_stacks(const TransformStacks *stacks, Floats time, Rays *rays) {
    for (uint32_t number = 0, count = tallest_stack(stacks); number < count; number++) {
        Transforms transforms = transforms_at(stacks, number, time);
        Rays inner = {spun(&transforms, -1, rays->origin), spun(&transforms, -1, rays->direction)};
        inner = rays_inward(&transforms.map.inward, transforms.map.position, inner);
        rays->origin = choose3(transforms.present, inner.origin, rays->origin);
        rays->direction = choose3(transforms.present, inner.direction, rays->direction);
    }
}

/* `shading` is a second normal to carry along, and `lift` a height above the surface. */
APART void intersection_through_stacks(const TransformStacks *stacks, Floats time,
                                       Intersection *intersection, Vecs *shading, Floats *lift) {
    for (uint32_t number = tallest_stack(stacks); number-- > 0;) {
        Transforms transforms = transforms_at(stacks, number, time);
        Intersection outer = intersection_outward(&transforms.map, *intersection);
        Floats thickness = dot(times(&transforms.map.outward, intersection->normal), outer.normal);
        *lift = choose(transforms.present, *lift * thickness, *lift);
        outer.ray_offset +=
            zero_unless(transforms.turns, 32 * ROUNDING * largest_magnitude(outer.point));
        outer.point = spun(&transforms, 1, outer.point);
        outer.normal = spun(&transforms, 1, outer.normal);
        *intersection = choose_intersection(transforms.present, outer, *intersection);
        Vecs normal =
            spun(&transforms, 1, unit(times_transposed(&transforms.map.inward, *shading)));
        *shading = choose3(transforms.present, normal, *shading);
    }
}
