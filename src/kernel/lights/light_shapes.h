/* Points on the surface of a light, and their pdf over its area. */
#pragma once

#include "kernel/flat/lights.h"
#include "kernel/warp.h"

/* A FlatLight in each lane, where it is at the time of the lane's path. */
typedef struct {
    Words kind, node, flags;
    Vecs origin, x, y, z, color;
    Floats spread, core;
    const FlatLightGrid *grids; /* of the world, or NULL */
} Lights;

/* The normal is unit. Where a light is closed it points out, where it is one-sided to the front,
 * and else toward the receiver. */
typedef struct {
    Vecs offset, normal; /* from the light's origin */
} LightPoints;

INLINE Mask is_flat(const Lights *lights) { return (Ints)lights->kind <= LIGHT_PAIR; }

INLINE Mask is_solid(const Lights *lights) {
    return ((Ints)lights->kind >= LIGHT_ELLIPSOID) & ((Ints)lights->kind <= LIGHT_BOX);
}

INLINE Mask is_one_sided(const Lights *lights) { return (lights->flags & LIGHT_ONE_SIDED) != 0; }

INLINE Vecs facing(Vecs normal, Vecs toward) {
    return scale(normal, times_sign(splat(1), dot(normal, toward)));
}

INLINE Floats area_of(Vecs across) { return dot(across, unit_of_any(across)); }
INLINE Vecs across_second(const Lights *lights) {
    return cross(sub(lights->y, lights->z), sub(lights->x, lights->z));
}

INLINE Floats flat_area(const Lights *lights) {
    Floats first = area_of(cross(lights->x, lights->y));
    return any(lights->kind == LIGHT_PAIR)
               ? choose(lights->kind == LIGHT_PAIR, 0.5F * (first + area_of(across_second(lights))),
                        first)
               : first;
}

INLINE LightPoints on_flat(const Lights *lights, Vecs to_receiver, Square at) {
    Vecs across = cross(lights->x, lights->y),
         offset = add_scaled(scale(lights->x, at.u), at.v, lights->y);
    Mask pair = lights->kind == LIGHT_PAIR;
    if (any(pair)) {
        Mask second = ~choose_with(0.5F * area_of(across) / flat_area(lights), &at.u);
        Square weights = in_triangle(at);
        Vecs corners = {weights.u, weights.v, zero_unless(second, 1 - weights.u - weights.v)};
        offset = choose3(pair, blend(corners, lights->x, lights->y, lights->z), offset);
        across = choose3(pair & second, across_second(lights), across);
    }
    Vecs toward = choose3(is_one_sided(lights), across, sub(to_receiver, offset));
    return (LightPoints){offset, facing(unit_of_any(across), toward)};
}

/* Each is across one pair of a solid's axes, and leans toward the third. */
typedef struct {
    Vecs x, y, z;
} Duals;

INLINE Duals duals_of(const Lights *lights) {
    return (Duals){facing(cross(lights->y, lights->z), lights->x),
                   facing(cross(lights->z, lights->x), lights->y),
                   facing(cross(lights->x, lights->y), lights->z)};
}

/* Of the three faces of a box that meet in a corner. It is 2 by 1 by 2 in its own space. */
INLINE Vecs face_areas(const Duals *duals) {
    return (Vecs){2 * area_of(duals->x), 4 * area_of(duals->y), 2 * area_of(duals->z)};
}

/* This and the next are in the solid's own space. They leave out the flat faces that look away from
 * the receiver, who is on the `sides` of the centre. */
INLINE LightPoints on_unit_box(Vecs areas, Vecs sides, Square at) {
    Mask x = choose_with(areas.x / sum_of(areas), &at.u);
    Floats rest = at.u;
    Mask y = ~x & choose_with(areas.y / (areas.y + areas.z), &rest), z = ~x & ~y;
    Floats u = 2 * choose(x, at.u, rest) - 1, v = 2 * at.v - 1;
    return (LightPoints){
        {choose(x, sides.x, u), 0.5F * choose(y, sides.y, v), choose(z, sides.z, choose(x, u, v))},
        {zero_unless(x, sides.x), zero_unless(y, sides.y), zero_unless(z, sides.z)}};
}

INLINE LightPoints on_unit_lathe(const Lights *lights, Vecs sides, Square at) {
    Mask cap = choose_with(lights->spread, &at.u), cone = lights->kind == LIGHT_CONE;
    Vecs round = on_circle(splat(1), at.v, splat(0)), ball = on_cap(at, splat(2));
    Floats top = choose(cone, lights->core, splat(1)), end = choose(top > 0, sides.y, splat(-1));
    Floats radius = choose(cap, square_root(at.u) * choose(end > 0, top, splat(1)),
                           square_root(top * top + at.u * (1 - top * top)));
    Floats depth = choose(top > 0, at.u * (1 + top) / (radius + top), radius);
    Floats y = choose(cap, zero_unless(lights->kind != LIGHT_DISK, 0.5F * end), 0.5F - depth);
    Vecs normal = choose3(cap, (Vecs){splat(0), end, splat(0)}, (Vecs){round.x, 1 - top, round.y});
    Mask is_ball = lights->kind == LIGHT_ELLIPSOID;
    return (LightPoints){choose3(is_ball, ball, (Vecs){radius * round.x, y, radius * round.y}),
                         choose3(is_ball, ball, normal)};
}

APART LightPoints on_solid(const Lights *lights, Vecs to_receiver, Square at) {
    Duals duals = duals_of(lights);
    Floats one = splat(1);
    Vecs sides = {times_sign(one, dot(duals.x, to_receiver)),
                  times_sign(one, dot(duals.y, to_receiver)),
                  times_sign(one, dot(duals.z, to_receiver))};
    sides.y = choose(is_one_sided(lights) & (lights->kind == LIGHT_DISK), one, sides.y);
    LightPoints box = on_unit_box(face_areas(&duals), sides, at),
                lathe = on_unit_lathe(lights, sides, at);
    Mask is_box = lights->kind == LIGHT_BOX;
    return (LightPoints){
        blend(choose3(is_box, box.offset, lathe.offset), lights->x, lights->y, lights->z),
        unit_of_any(blend(choose3(is_box, box.normal, lathe.normal), duals.x, duals.y, duals.z))};
}

/* 1 over the pdf of on_solid's points, where the surface has this normal. */
APART Floats solid_area(const Lights *lights, Vecs normal) {
    Duals duals = duals_of(lights);
    Vecs own = {dot(lights->x, normal), dot(lights->y, normal), dot(lights->z, normal)};
    Floats stretch = dot(duals.x, lights->x) / length(own);
    Mask cap = absolute(unit(own).y) > 0.9F;
    Floats top = choose(lights->kind == LIGHT_CONE, lights->core, splat(1));
    Floats side = (1 + top) * square_root(1 + (1 - top) * (1 - top)) * PI;
    Floats area = choose(cap, PI * choose(own.y > 0, top * top, splat(1)) / lights->spread,
                         side / (1 - lights->spread));
    area = choose(lights->kind == LIGHT_ELLIPSOID, splat(4 * PI), area);
    return choose(lights->kind == LIGHT_BOX, sum_of(face_areas(&duals)), area * stretch);
}
