/* From a hit to its surface, whatever kind of shape each lane has. */
#pragma once

#include "kernel/sphere.h"
#include "kernel/vast_sphere.h"

typedef struct {
    Floats distance;
    Words shape; /* a Ref of a ShapeKind */
} Hits;

INLINE Mask of_kind(Words refs, uint32_t kind) { return refs >> REF_INDEX_BITS == kind; }

/* The index of each Ref in `mask`, and 0 elsewhere, so that a gather stays inside its array. */
INLINE Words indices_in(Mask mask, Words refs) { return (Words)mask & refs & REF_INDEX_MASK; }

/* The nearest hits on the shapes that are not in the tree. */
INLINE Hits hit_vast_shapes(const FlatWorld *world, Rays rays) {
    Hits hits = {splat(INFINITY), splat_word(ref_make(SHAPE_NONE, 0))};
    for (uint32_t i = 0; i < world->vast_sphere_count; i++) {
        Floats distance = vast_sphere_distance(&world->vast_spheres[i], rays);
        Words shape = splat_word(ref_make(SHAPE_VAST_SPHERE, i));
        hits.shape = choose_words(distance < hits.distance, shape, hits.shape);
        hits.distance = minimum(distance, hits.distance);
    }
    return hits;
}

INLINE Surface surface_at(const FlatWorld *world, Mask live, Rays rays, Hits hits) {
    Surface surface = {0};
    Mask mask = live & of_kind(hits.shape, SHAPE_SPHERE);
    if (any(mask))
        surface = sphere_surface(world, indices_in(mask, hits.shape), rays, hits.distance);
    for (uint32_t i = 0; i < world->vast_sphere_count; i++) {
        mask = live & (hits.shape == ref_make(SHAPE_VAST_SPHERE, i));
        if (!any(mask)) continue;
        Surface vast = vast_sphere_surface(&world->vast_spheres[i], rays, hits.distance);
        surface = choose_surface(mask, vast, surface);
    }
    return surface;
}
