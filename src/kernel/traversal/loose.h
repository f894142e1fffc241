/* The shapes outside the BVH: a ground, the walls of a room, or all of a small scene. Here the
 * lanes hold rays, and the shape is the same in all. */
#pragma once

#include "kernel/flat/bvh.h"
#include "kernel/shapes/solid.h"
#include "kernel/shapes/sphere.h"
#include "kernel/traversal/ties.h"

typedef struct {
    Floats distance;
    Words shape;
} Hits;

INLINE Hits hit_loose_sphere(const FlatSphere *sphere, Rays rays) {
    Span span =
        sphere_span(rays, splat(1), splat3(sphere->center), splat(sphere->radius * sphere->radius));
    return (Hits){first_ahead(span), splat_word(0)};
}

/* It is grown by the rounding of this test, which closes the seams between walls. */
INLINE Hits hit_loose_quad(const FlatPair *pair, const Loose *loose, Rays rays) {
    Vecs from_corner = sub(rays.origin, splat3(pair->corners[0])), normal = splat3(loose->normal);
    Floats distance = -dot(from_corner, normal) / dot(rays.direction, normal);
    Vecs point = add_scaled(from_corner, distance, rays.direction);
    Floats u = dot(point, splat3(loose->across[0])), v = dot(point, splat3(loose->across[1]));
    Floats half = splat(0.5F + 16 * ROUNDING);
    Mask inside = (absolute(u - 0.5F) <= mul_add(distance, splat(loose->slack[0]), half)) &
                  (absolute(v - 0.5F) <= mul_add(distance, splat(loose->slack[1]), half));
    return (Hits){zero_unless(inside, distance), (Words)(u + v > 1) & 1};
}

INLINE Passage loose_passage(const FlatSolid *solid, Rays rays) {
    Profiles profile = {splat(solid->curve), splat(solid->girth), splat(solid->bottom)};
    return solid_passage(rays_into(&solid->affine, rays), &profile);
}

/* Of a sphere or a solid. `slowness` is 1 over the squared length of the direction. */
INLINE Passage convex_passage(const FlatGeometry *geometry, Ref shape, Rays rays, Floats slowness) {
    const void *record = shape_record(geometry, shape);
    if (ref_kind(shape) == KIND_SOLID) return loose_passage(record, rays);
    const FlatSphere *sphere = record;
    return (Passage){.span = sphere_span(rays, slowness, splat3(sphere->center),
                                         splat(sphere->radius * sphere->radius))};
}

INLINE Hits hit_loose_solid(const FlatSolid *solid, Rays rays) {
    Passage passage = loose_passage(solid, rays);
    return (Hits){first_ahead(passage.span), first_face(&passage)};
}

/* A round ball, such as a ground, in half the steps of a solid of any form. The quadratic is set up
 * about the point on its surface, with the two large terms cancelled by algebra. */
INLINE Hits hit_loose_ball(const FlatSolid *ball, Rays rays) {
    const Affine *map = &ball->affine;
    Vecs spoke = {splat(map->outward[0][1]), splat(map->outward[1][1]), splat(map->outward[2][1])};
    Vecs from_top = sub(rays.origin, splat_position(map)), from_center = add(from_top, spoke);
    Floats power = dot(from_top, add(from_center, spoke)),
           closest = -dot(from_center, rays.direction);
    /* Two forms of the squared half chord: the first is precise nearby, the second far away. */
    Vecs gap = add_scaled(from_center, closest, rays.direction);
    Floats radius_squared = dot(spoke, spoke);
    Floats squared = choose(power < radius_squared, mul_add(closest, closest, -power),
                            radius_squared - dot(gap, gap));
    /* The roots multiply to `power`, which gives the small one without a subtraction. */
    Floats large = closest + times_sign(square_root(squared), closest), small = power / large;
    return (Hits){choose(small > 0, small, large), splat_word(FACE_CURVED)};
}

/* The slab of a solid alone. Like the solid, it ends short of where floats would overflow. */
INLINE Hits hit_loose_plane(const FlatSolid *plane, Rays rays) {
    Vecs normal = splat3(plane->affine.inward[1]);
    Floats height = dot(normal, sub(rays.origin, splat_position(&plane->affine)));
    Floats distance = -height * safe_inverse(dot(normal, rays.direction));
    return (Hits){zero_unless(distance * distance < plane->girth, distance), splat_word(FACE_Y)};
}

INLINE Hits hit_loose(const FlatGeometry *geometry, const Loose *loose, Rays rays) {
    const void *record = shape_record(geometry, loose->shape);
    if (ref_kind(loose->shape) == KIND_PAIR) return hit_loose_quad(record, loose, rays);
    if (ref_kind(loose->shape) == KIND_SPHERE) return hit_loose_sphere(record, rays);
    if (loose->is_plane) return hit_loose_plane(record, rays);
    return loose->is_round ? hit_loose_ball(record, rays) : hit_loose_solid(record, rays);
}

INLINE Nearest hit_loose_shapes(const FlatGeometry *geometry, Rays rays, Floats reach) {
    Nearest nearest = {reach, splat(INFINITY), splat_word(NO_SHAPE)};
    for (const Loose *loose = geometry->loose; loose < geometry->loose + geometry->loose_count;
         loose++) {
        if (stands_alone(loose->shape)) continue; /* see search_slow_shapes */
        Hits hits = hit_loose(geometry, loose, rays);
        take_if_nearer(&nearest, hits.distance, hits.shape + loose->shape);
    }
    return nearest;
}
