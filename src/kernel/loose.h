/* The shapes outside the tree: a ground, the walls of a room, or all of a small scene. Here the
 * lanes hold rays, and the shape is the same in all. */
#pragma once

#include "kernel/pair.h"
#include "kernel/rays.h"
#include "kernel/solid.h"
#include "kernel/sphere.h"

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

INLINE Hits hit_loose_solid(const FlatSolid *solid, Rays rays) {
    const Affine *map = &solid->affine;
    Matrices inward = {splat3(map->inward[0]), splat3(map->inward[1]), splat3(map->inward[2])};
    Vecs position = {splat(map->outward[0][3]), splat(map->outward[1][3]),
                     splat(map->outward[2][3])};
    Profiles profile = {splat(solid->curve), splat(solid->girth), splat(solid->bottom)};
    Passage passage = solid_passage(rays_inward(&inward, position, rays), &profile);
    return (Hits){first_ahead(passage.span), first_face(&passage)};
}

INLINE Hits hit_loose_shapes(const FlatModel *model, Rays rays, Floats reach) {
    Hits nearest = {reach, splat_word(NO_SHAPE)};
    for (const Loose *loose = model->loose; loose < model->loose + model->loose_count; loose++) {
        const void *record = shape_record(model, loose->shape);
        Hits hits = ref_kind(loose->shape) == KIND_PAIR     ? hit_loose_quad(record, loose, rays)
                    : ref_kind(loose->shape) == KIND_SPHERE ? hit_loose_sphere(record, rays)
                                                            : hit_loose_solid(record, rays);
        Mask nearer = (hits.distance > 0) & (hits.distance < nearest.distance);
        nearest.shape = choose_words(nearer, hits.shape + loose->shape, nearest.shape);
        nearest.distance = choose(nearer, hits.distance, nearest.distance);
    }
    return nearest;
}
