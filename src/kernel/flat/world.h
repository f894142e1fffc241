/* All that a ray can meet. Lengths are in the space of the top geometry. */
#pragma once

#include "kernel/flat/geometry.h"
#include "kernel/flat/lights.h"
#include "kernel/flat/sight.h"

/* What some volume does. */
enum { FOG_OPAQUE = 1, FOG_COLORED = 2, FOG_GLOWING = 4, FOG_VARYING_GLOW = 8 };

/* Of all the fog together. */
typedef struct {
    FlatBox box;
    float least_density;
    uint32_t loose_count; /* all of them, if they are as traversal/loose_fog.h needs; else 0 */
    uint32_t traits;
} FlatVolumes;

typedef struct {
    const FlatGeometry *top;
    const FlatGeometry *fog; /* an instance for each volume's boundary, or NULL */
    FlatVolumes volumes;
    FlatBox blockers; /* around all that may cast a shadow on a catcher, if there is one */
    FlatLights lights;
    float unit; /* one unit of this space, in the script's */

    /* What the two geometries need, with all that is inside them. */
    uint32_t kinds;  /* a bit for each Kind in the BVHs */
    uint32_t traits; /* of all the materials */
    uint32_t levels, stack_size;
    uint32_t csg_nodes; /* in the largest tree */
    float coarseness;   /* the most by which rounding may misplace a surface */
    bool moves;
    bool outgrows_cache; /* so the nodes and leaves are worth prefetching */
} FlatWorld;

static inline bool has_varying_fog(const FlatWorld *world) { return world->kinds & 1U << KIND_FOG; }
static inline bool has_opaque_fog(const FlatWorld *world) {
    return world->fog && world->volumes.traits & FOG_OPAQUE;
}
static inline bool has_colored_fog(const FlatWorld *world) {
    return world->fog && world->volumes.traits & FOG_COLORED;
}
static inline bool has_glow(const FlatWorld *world) {
    return world->fog && world->volumes.traits & FOG_GLOWING;
}
static inline bool has_cutouts(const FlatWorld *world) { return world->traits & TRAIT_CUTOUT; }
static inline bool has_catchers(const FlatWorld *world) { return world->traits & TRAIT_CATCHER; }
static inline bool has_mixes(const FlatWorld *world) { return world->traits & TRAIT_MIX; }
static inline bool has_media(const FlatWorld *world) { return world->traits & TRAIT_MEDIUM; }
static inline bool has_absorption(const FlatWorld *world) {
    return world->traits & TRAIT_ABSORBING;
}
static inline bool has_subsurface(const FlatWorld *world) {
    return world->traits & TRAIT_SUBSURFACE;
}
static inline bool has_dispersion(const FlatWorld *world) {
    return world->traits & TRAIT_DISPERSIVE;
}
static inline bool has_thin_dielectrics(const FlatWorld *world) {
    return world->traits & TRAIT_THIN_DIELECTRIC;
}

/* Whether anything looks different to a path that has had a matte bounce. */
static inline bool tells_views_apart(const FlatWorld *world) {
    return world->traits & (TRAIT_UNLIT | TRAIT_REFLECTING_CATCHER);
}

static inline bool has_clear_curves(const FlatWorld *world) {
    return world->traits & TRAIT_CLEAR_CURVES;
}

static inline bool has_deforming_meshes(const FlatWorld *world) {
    return world->kinds & 1U << KIND_MOVING_PAIR;
}

static inline bool has_culled(const FlatWorld *world) { return world->traits & TRAIT_CULLED; }
static inline bool has_hidden(const FlatWorld *world) { return world->traits & TRAITS_OF_HIDING; }

/* Whether it matters to a ray by which lobe it has left a surface. */
static inline bool tells_reflections_apart(const FlatWorld *world) {
    return world->traits & (TRAIT_HIDDEN_FROM_REFLECTIONS | TRAIT_HIDDEN_FROM_SHADOWS);
}

/* Whether the index of the medium around a surface may matter to it. */
static inline bool has_immersed_gloss(const FlatWorld *world) {
    return has_media(world) && world->traits & TRAIT_PRINCIPLED;
}
