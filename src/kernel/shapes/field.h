/* A field's surface where a ray has hit it. */
#pragma once

#include "kernel/shapes/affine.h"
#include "kernel/shapes/field_values.h"

/* On the nearest wall, and clear of its edges. */
INLINE Intersection on_wall(const FlatField *field, Vecs p) {
    Vecs middle = scale(add(splat3(field->low), splat3(field->high)), splat(0.5F));
    Vecs half = sub(splat3(field->high), middle), away = sub(p, middle);
    Vecs beyond = sub(magnitudes(away), half);
    Mask x = beyond.x == largest(beyond), y = ~x & (beyond.y == largest(beyond));
    Mask on[3] = {x, y, ~x & ~y};
    Floats point[3], normal[3], ray_offset = splat(field->precision);
    for (size_t axis = 0; axis < 3; axis++) {
        Floats wall = component(half, axis), along = component(away, axis);
        Floats within = minimum(absolute(along), maximum(wall - 2 * ray_offset, splat(0)));
        point[axis] = times_sign(choose(on[axis], wall, within), along);
        normal[axis] = zero_unless(on[axis], times_sign(splat(1), along));
    }
    p = add(middle, (Vecs){point[0], point[1], point[2]});
    return (Intersection){p, {normal[0], normal[1], normal[2]}, ray_offset, p};
}

/* One of Newton's steps takes out the rounding of a ray that has come far, up to `error`. */
INLINE Intersection on_level(const FlatField *field, Registers *registers, Vecs p, Floats error) {
    Floats h = splat(field->nudge), values[7];
    Vecs points[7] = {{p.x + h, p.y, p.z},
                      {p.x - h, p.y, p.z},
                      {p.x, p.y + h, p.z},
                      {p.x, p.y - h, p.z},
                      {p.x, p.y, p.z + h},
                      {p.x, p.y, p.z - h},
                      p};
    field_values(field, registers, points, 7 * LANES, values);
    Vecs rise = {values[0] - values[1], values[2] - values[3], values[4] - values[5]};
    Vecs normal = unit_of_any(rise);
    Floats height = clamp(2 * h * values[6] / dot(rise, normal), -error, error);
    p = add_scaled(p, -height, normal);
    return (Intersection){p, normal, 3 * field->precision + absolute(height), p};
}

/* `heading` is the ray's unit direction if it goes out, and the opposite if it goes in. Where the
 * surface is rough, the slope that is measured can point against that, or nowhere. */
INLINE Vecs agreeing_with(Vecs normal, Vecs heading) {
    Floats agreement = dot(normal, heading);
    return choose3(agreement > 0, normal, unit(add_scaled(normal, 0.01F - agreement, heading)));
}

/* In the field's space, for rays that reach `p` along `direction`. */
INLINE Intersection field_intersection(const FlatField *field, Registers *registers, Mask live,
                                       Words face, Vecs p, Vecs direction, Floats error) {
    Mask wall = (face & FIELD_WALL) != 0;
    Intersection intersection = on_wall(field, p);
    if (any(live & ~wall))
        intersection = choose_intersection(wall, intersection,
                                           on_level(field, registers, p, error + field->precision));
    Floats sense = choose((face & FIELD_GOES_OUT) != 0, splat(1), splat(-1));
    intersection.normal = agreeing_with(intersection.normal, scale(unit_of_any(direction), sense));
    return intersection;
}

/* For the `live` lanes, whose records are FlatSdfs, one field at a time. */
APART Intersection sdf_intersection(const Places *records, Registers *registers, Mask live,
                                    Words face, Rays rays, Floats distance) {
    Affines map = gather_affines(records, offsetof(FlatSdf, affine), splat(0));
    Matrices gain = magnitudes_of(&map.inward);
    Vecs offset = add_scaled(sub(rays.origin, map.position), distance, rays.direction);
    Vecs p = times(&map.inward, offset), direction = times(&map.inward, rays.direction);
    Floats travel = largest_magnitude(rays.origin) + distance * largest_magnitude(rays.direction);
    Floats error = largest(times(&gain, grey(8 * ROUNDING * travel)));
    Intersection intersection = {0};
    while (any(live)) {
        const FlatField *field =
            ((const FlatSdf *)records->at[__builtin_ctz(bits_of(live))])->field;
        Mask same = {0};
        for (int i = 0; i < LANES; i++)
            same[i] = -(live[i] && ((const FlatSdf *)records->at[i])->field == field);
        intersection = choose_intersection(
            same, field_intersection(field, registers, same, face, p, direction, error),
            intersection);
        live &= ~same;
    }
    return intersection_outward(&map, intersection);
}
