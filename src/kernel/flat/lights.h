/* A world's lights as the kernel reads them, and the tree by which it chooses one. */
#pragma once

#include "kernel/flat/geometry.h"

typedef enum {
    LIGHT_QUAD, /* a parallelogram with the sides x and y */
    LIGHT_PAIR, /* x, y and z lead from the corner a to b, d and c */
    LIGHT_SPHERE,
    LIGHT_ELLIPSOID, /* this and the next four are solids, with their centre at the origin */
    LIGHT_CYLINDER,
    LIGHT_CONE,
    LIGHT_DISK,
    LIGHT_BOX,
    LIGHT_GRID, /* an sdf or fog that glows, in the box with the half sides x, y and z */
    LIGHT_SPOT, /* shines along y; a point light is a spot with no edge */
    LIGHT_SUN,  /* lies along y */
} LightKind;

enum {
    LIGHT_TEXTURED = 1, /* only its surface knows its colour */
    LIGHT_COVERED = 2,  /* in part: by its own alpha, or by a surface that coincides with it */
    LIGHT_PRINCIPLED = 4,
    LIGHT_GRIDDED = 1 << 8, /* it is of the kind LIGHT_GRID */
    LIGHT_GLOWING = 1 << 9, /* and fog */
    LIGHT_IS_TARGET = LIGHT_TEXTURED | LIGHT_COVERED | LIGHT_GRIDDED,
    LIGHT_ONE_SIDED = 8, /* only its front is sampled: where x cross y points, or a disk's y */
};

/* A light's flags also have the traits that hide it from view. */

/* In place of a light's number. */
#define NO_LIGHT UINT32_MAX

/* `spread` is the share of a solid's samples that go to its cap, or 1 less the cosine at the edge
 * of a spot or a sun. `core` is the same for the angle within which a spot is at its full,
 * the radius of a cone's top, or the number of a grid. */
typedef struct {
    float origin[3];
    uint32_t kind;
    float x[3], spread, y[3], core, z[3];
    uint32_t node; /* its leaf of the light tree */
    float
        color[3]; /* radiance, or roughly its mean; for what has no size, irradiance at one unit */
    uint32_t flags;
    uint32_t first_transform,
        transform_count; /* if it moves: these lead from its own space to the world's */
} FlatLight;

/* A node of the light tree. The root is node 0, and the children 2k + 1 and 2k + 2 are siblings. */
typedef struct {
    float center[3], power, half_size[3];
    uint32_t below; /* the first child, or LIGHT_LEAF plus the number of a light */
} LightNode;

enum { LIGHT_LEAF = 1 << 30 };

/* The normals of a node's lights are within `spread` of `axis`, and their points at most `depth`
 * behind its centre along that. */
typedef struct {
    float axis[3], spread, depth;
} LightFacing;

typedef struct {
    /* The emitting shapes, as their geometries number them, then the lamps, and then the fog. */
    FlatLight *lights;
    uint32_t count, shape_count, first_glow;
    FlatLightGrid *grids;
    uint32_t *suns, sun_count; /* those that have a size, and so can be seen */
    LightNode *nodes;
    LightFacing *facings; /* one for each node, or NULL if no light is one-sided */
    uint32_t *parents;
    FlatTransform *transforms;
    uint32_t flags; /* of them all */
} FlatLights;

static inline uint32_t light_of_fog(const FlatLights *all, const FlatFog *fog) {
    return fog->grid ? all->first_glow + fog->header.light : NO_LIGHT - 1;
}
