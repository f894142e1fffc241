/* Pairs of triangles, by the method of Woop et al., "Watertight Ray/Triangle Intersection".
 *
 * Space is sheared until the ray is the z axis. Two triangles that share an edge then compute the
 * very same number for the side of it that the ray is on, so no ray slips between them. */
#pragma once

#include "kernel/shapes/intersection.h"

/* A ray with its axes renamed in rotation, so that z is the one that it mostly runs along. */
typedef struct {
    Vecs origin;
    Floats shear_x, shear_y, inverse_z; /* x / z, y / z and 1 / z of the direction */
} ShearedRays;

typedef struct {
    Vecs a, b, c, d;
} Corners;

typedef struct {
    Floats x, y;
} Seen;

/* For each triangle of a pair: whether the ray's line passes through it from the back or front. */
typedef struct {
    Mask with[2], against[2];
} Piercing;

INLINE Seen seen_from(const ShearedRays *rays, Vecs corner) {
    Vecs v = sub(corner, rays->origin);
    return (Seen){mul_add(-rays->shear_x, v.z, v.x), mul_add(-rays->shear_y, v.z, v.y)};
}

/* Not fused, so that swapping p and q changes only the sign. A ray exactly on an edge hits both
 * triangles, unless `once`: then it counts as moved a hair aside. */
INLINE Floats side_of(Seen p, Seen q, bool once) {
    Floats side = p.x * q.y - p.y * q.x;
    if (!once) return side;
    return choose(side == 0, choose(p.y == q.y, q.x - p.x, p.y - q.y), side);
}

INLINE Mask all_positive(Floats a, Floats b, Floats c, bool once) {
    Floats least = minimum(a, minimum(b, c));
    return once ? least > 0 : least >= 0;
}

INLINE Mask all_negative(Floats a, Floats b, Floats c, bool once) {
    Floats most = maximum(a, maximum(b, c));
    return once ? most < 0 : most <= 0;
}

/* `with` and `against` are relative to +z. */
INLINE Piercing pierce_pair(const ShearedRays *rays, const Corners *corners, bool once) {
    Seen a = seen_from(rays, corners->a), b = seen_from(rays, corners->b);
    Seen c = seen_from(rays, corners->c), d = seen_from(rays, corners->d);
    Floats ab = side_of(a, b, once), bd = side_of(b, d, once), da = side_of(d, a, once);
    Floats dc = side_of(d, c, once), cb = side_of(c, b, once);
    return (Piercing){{all_positive(ab, bd, da, once), all_negative(dc, bd, cb, once)},
                      {all_negative(ab, bd, da, once), all_positive(dc, bd, cb, once)}};
}

/* A triangle so small that its corners look like one passes both tests, wherever the ray goes. */
INLINE Mask pierces(const Piercing *piercing, int triangle) {
    return piercing->with[triangle] ^ piercing->against[triangle];
}

/* To the plane through `tip` (a or c), b and d. Unlike a mean of the corners' distances, this stays
 * precise on a floor of any size. NaN for a triangle without area. */
INLINE Floats triangle_distance(const ShearedRays *rays, Vecs tip, const Corners *corners) {
    Vecs normal = cross(sub(corners->b, tip), sub(corners->d, tip));
    Floats approach = mul_add(normal.x, rays->shear_x, mul_add(normal.y, rays->shear_y, normal.z));
    return dot(normal, sub(tip, rays->origin)) / approach * rays->inverse_z;
}

INLINE Corners corners_at(const Places *records, size_t at) {
    Floats4 p = gather4(records, at), q = gather4(records, at + 16), r = gather4(records, at + 32);
    return (Corners){{p.x, p.y, p.z}, {p.w, q.x, q.y}, {q.z, q.w, r.x}, {r.y, r.z, r.w}};
}

INLINE Corners gather_corners(const Places *records) {
    return corners_at(records, offsetof(FlatPair, corners));
}

INLINE Corners corners_after(const Corners *corners, const Corners *velocities, Floats time) {
    return (Corners){
        add_scaled(corners->a, time, velocities->a), add_scaled(corners->b, time, velocities->b),
        add_scaled(corners->c, time, velocities->c), add_scaled(corners->d, time, velocities->d)};
}

/* Moves the point at least `inset` from the triangle's edges. Otherwise a ray that leaves it in a
 * corner of a closed mesh could start on the far side of the next face. The diagonal of a
 * parallelogram is no such edge, and on a vast floor the move would show as a seam. */
INLINE void keep_within(Intersection *intersection, Vecs tip, Vecs to_b, Vecs to_d, Floats area,
                        Floats inset, Mask parallelogram) {
    Vecs from_tip = sub(intersection->point, tip);
    Vecs toward_b = scale(cross(to_d, intersection->normal), 1 / area);
    Vecs toward_d = scale(cross(intersection->normal, to_b), 1 / area);
    Floats b = dot(from_tip, toward_b), d = dot(from_tip, toward_d);
    Floats least =
        minimum(inset * sum_of(add(magnitudes(toward_b), magnitudes(toward_d))), splat(0.25F));
    Floats new_b = maximum(b, least), new_d = maximum(d, least);
    Floats shrink = minimum((1 - 3 * least) / (new_b + new_d - 2 * least), splat(1));
    new_b =
        choose(parallelogram, minimum(new_b, 1 - least), new_b - (1 - shrink) * (new_b - least));
    new_d =
        choose(parallelogram, minimum(new_d, 1 - least), new_d - (1 - shrink) * (new_d - least));
    intersection->point =
        add_scaled(add_scaled(intersection->point, new_b - b, to_b), new_d - d, to_d);
    intersection->within = (Vecs){1 - new_b - new_d, new_b, new_d};
}

/* `within` has the weights of the tip, b and d. */
INLINE Intersection intersection_among(Corners corners, Mask second, Rays rays, Floats distance) {
    Vecs tip = choose3(second, corners.c, corners.a);
    Vecs to_b = sub(corners.b, tip), to_d = sub(corners.d, tip), across = cross(to_b, to_d);
    Vecs normal = unit_of_any(across), point = add_scaled(rays.origin, distance, rays.direction);
    Floats height = dot(normal, sub(point, tip));
    Vecs size = add(magnitudes(to_b), magnitudes(to_d));
    Intersection intersection = {.point = add_scaled(point, -height, normal), .normal = normal};
    intersection.ray_offset = ROUNDING * (8 * (dot(magnitudes(normal), size) + absolute(height)) +
                                          4 * largest_magnitude(point));
    Vecs skew = sub(add(corners.a, corners.c), add(corners.b, corners.d));
    keep_within(&intersection, tip, to_b, to_d, dot(across, normal),
                8 * (intersection.ray_offset + ROUNDING * largest(size)),
                largest_magnitude(skew) <= intersection.ray_offset);
    intersection.normal = scale(normal, choose(second, splat(-1), splat(1)));
    return intersection;
}

INLINE Intersection pair_intersection(const Places *records, Mask second, Rays rays,
                                      Floats distance) {
    return intersection_among(gather_corners(records), second, rays, distance);
}
