/* A geometry: shapes in arrays of floats, with a BVH over them. compile/ writes it, and the kernel
 * reads it. Each has a space of its own, moved and scaled so that floats are at their most precise
 * where its detail is. A geometry can hold instances of other geometries. */
#pragma once

#include "kernel/flat/field.h"
#include "kernel/flat/material.h"
#include "kernel/flat/tint.h"
#include <stddef.h>

/* What a geometry holds (up to KIND_FOG), what a ray can hit, and what a BVH can send it to next.
 */
typedef enum {
    KIND_SPHERE,
    KIND_MOVING_SPHERE,
    KIND_PAIR,
    KIND_SOLID,
    KIND_SDF,
    KIND_SEGMENT,
    KIND_MOVING_PAIR, /* only in a BVH: a hit on one is of KIND_PAIR */
    KIND_INSTANCE,
    KIND_FOG,
    KIND_NODE,
    KIND_CSG,  /* an instance of a geometry that has `csg` */
    KIND_EXIT, /* from an instance */
    KIND_NONE,
    KINDS
} Kind;

#define NO_SHAPE ((Ref)KIND_NONE << REF_INDEX_BITS)

/* The Ref of a shape has room for the face that was hit. */
enum { FACE_BITS = 2, FACE_MASK = (1 << FACE_BITS) - 1 };

static inline Ref shape_ref(Kind kind, uint32_t index) {
    return ref_make(kind, index << FACE_BITS);
}
static inline uint32_t shape_index(Ref shape) { return ref_index(shape) >> FACE_BITS; }

enum { MAX_LEVELS = 6 };      /* instances inside one another */
enum { UNSAMPLED = 1 << 24 }; /* a light's number from here up is that of no light */

/* The start of every shape's record. */
typedef struct {
    Ref material;
    uint32_t light;        /* among the geometry's lights, if the material gives off light */
    uint32_t object_space; /* twice an index in `object_spaces`, plus 1 if it is inside out */
    uint32_t face;         /* of a pair, an index in `faces`, or 0; of any other shape, a Tint */
} ShapeHeader;

typedef struct {
    ShapeHeader header;
    float center[3], radius;
} FlatSphere;

typedef struct {
    FlatSphere start;
    float velocity[4];
} FlatMovingSphere;

/* The triangles (a, b, d) and (c, d, b). Most of a mesh's triangles come in such pairs, which
 * halves its BVH. For a triangle alone, c is b. */
typedef struct {
    ShapeHeader header;
    float corners[4][3];
} FlatPair;

/* For the pair that has the same index. */
typedef struct {
    float velocities[4][3];
} FlatPairMotion;

/* The first three are for a segment's start. Shifted up by one, they are for its end. */
enum {
    SEGMENT_OUTERMOST = 1,    /* it is its curve's first */
    SEGMENT_CUT = 4,          /* by the curve's flat end */
    SEGMENT_BLENDS = 16,      /* its shading normal runs on into its neighbour's */
    SEGMENT_SHARES_START = 64 /* the segment before has all of that ball */
};

/* See shapes/segment.h. Those of one curve lie in order, and the header has the start's tint. */
typedef struct {
    ShapeHeader header;
    float start[3], start_radius;
    float axis[3], length;
    float end_radius, slack; /* the second bounds the rounding that the curve's size causes */
    uint32_t curve, flags;
    float side[3], twist; /* where u is 0, and by how many turns that moves along it */
    float along[2];       /* v at its start, and how much that grows */
    Tint end_tint;
    float margin; /* its neighbours reach no further in from its ends; -infinity if it is cut */
} FlatSegment;

typedef struct {
    float center[3], normal[3];
} FlatEnd;

typedef struct {
    uint32_t first, count; /* its segments */
    float area, volume;
    FlatEnd ends[2]; /* if they are flat */
    bool is_ring;
} FlatCurve;

/* A map from an inner space to an outer one, and its inverse. Each row has a fourth number. */
typedef struct {
    float outward[3][4]; /* and where the inner origin is */
    float inward[3][4];  /* and how far that travels while the shutter is open */
} Affine;

/* In its inner space, a solid is where bottom <= y <= max(curve, 0), and
 * x^2 + z^2 + curve * y^2 + 2 * lift * y <= girth. The lift is 1 for a ball, and else
 * sqrt(-curve * girth), which makes the sides straight. A negative girth makes it a box, with x and
 * z from -1 to 1. */
typedef struct {
    float curve, girth, bottom, unused;
} Profile;

typedef enum {
    SOLID_BALL,
    SOLID_CYLINDER,
    SOLID_CONE,
    SOLID_BOX,
    SOLID_DISK,
    SOLID_PLANE,
    SOLID_FUNNEL, /* a cone that stands on its narrow end, so its uv is turned upside down */
} Solid;

/* The ball has the origin on its surface, where rounding is then in proportion to the distance
 * from there and not to the radius. So a marble can rest on a planet. */
static const Profile PROFILES[] = {
    [SOLID_BALL] = {1, 0, -3, 0}, [SOLID_CYLINDER] = {0, 1, -1, 0}, [SOLID_BOX] = {0, -1, -1, 0},
    [SOLID_DISK] = {0, 1, 0, 0},  [SOLID_PLANE] = {0, 1e20F, 0, 0},
};

/* `top` is the radius of a cone's or funnel's narrow end, from 0 to 1. The other's is 1. */
static inline Profile profile_of(Solid solid, float top) {
    if (solid != SOLID_CONE && solid != SOLID_FUNNEL) return PROFILES[solid];
    return (Profile){-(1 - top) * (1 - top), top * top, -1, 0};
}

typedef struct {
    ShapeHeader header;
    Affine affine;
    float curve, girth, bottom;
    uint32_t form; /* a Solid */
} FlatSolid;

/* Where in a box a light is to be looked for; see lights/light_grid.h. */
typedef struct {
    float counts[3], total;
    const float *sums; /* of the shares before each cell, with x running fastest; then the total */
} FlatLightGrid;

typedef struct {
    ShapeHeader header;
    Affine affine; /* from the field's space */
    const FlatField *field;
    const FlatLightGrid *grid; /* if it is a light */
} FlatSdf;

/* One step of the way out of an instance: the map, and then a turn about the outer origin. */
typedef struct {
    Affine affine;
    float axis[3], turns; /* while the shutter is open */
} FlatTransform;

static inline bool transform_travels(const FlatTransform *transform) {
    const Affine *map = &transform->affine;
    return map->inward[0][3] != 0 || map->inward[1][3] != 0 || map->inward[2][3] != 0;
}

/* 1 more than a number for the id pass, or 0 for none. */
typedef uint32_t Tag;

typedef struct FlatGeometry FlatGeometry;

typedef struct {
    const FlatGeometry *geometry;
    uint32_t first_transform, transform_count; /* the outermost comes first */
    Ref material;                              /* in place of the geometry's own, or 0 */
    uint32_t first_light;
} FlatInstance;

/* Bounds on a formula's density in a grid of cubes, which is in the formula's coordinates. */
typedef struct {
    float low[3], scale; /* a point's cell is (point - low) * scale */
    float counts[3];
    float greatest, mean; /* the second is that of the shares */
    float *shares;        /* of the greatest, with x running fastest */
} FlatMajorants;

enum { MAX_MAJORANTS_ALONG = 16 };

/* The share of a cell by which a ray goes on into the next, so that rounding cannot hold it back.
 */
#define MAJORANT_OVERSTEP 0x1p-7F

typedef struct {
    float low[3], high[3];
} FlatBox;

/* What fills the instance that has the same index. */
typedef struct {
    ShapeHeader header;
    float density;   /* in the channel that has most */
    uint32_t inside; /* the bits of a winding number that tell whether a point is inside */
    const struct FlatTape *tape;    /* or NULL. With one, `density` is the greatest */
    const FlatMajorants *majorants; /* or NULL */
    float gain;                     /* from the tape's value to a share of that */
    float hue[3];                   /* each channel's share of the density, unless it has a tape */
    float emit[3];                  /* for each unit of distance, times the next one's value */
    bool is_colored;                /* its density is no grey */
    const struct FlatTape *emit_tape; /* or NULL */
    FlatBox lit;               /* in that tape's coordinates: it is sure to give no light outside */
    const FlatLightGrid *grid; /* if it is a light */
} FlatFog;

static inline bool glows(const FlatFog *fog) {
    return fog->emit[0] + fog->emit[1] + fog->emit[2] > 0;
}

/* The optical depth across fog that has a tape, were it at its greatest density throughout. A ray
 * may need the tape's value about so many times. */
enum { MAX_FOG_DEPTH = 10000 };

static const size_t RECORD_SIZES[KINDS] = {
    sizeof(FlatSphere),     sizeof(FlatMovingSphere), sizeof(FlatPair),
    sizeof(FlatSolid),      sizeof(FlatSdf),          sizeof(FlatSegment),
    sizeof(FlatPairMotion), sizeof(FlatInstance),     sizeof(FlatFog),
};

/* A lane reads a record as whatever kind its neighbours have, so arrays end in this much room. */
enum { LARGEST_RECORD = sizeof(FlatSolid) };

/* The way back from a geometry's space to the coordinates of a shape's constructor. */
typedef struct {
    float rows[3][4];
} ObjectSpace;

typedef struct {
    float normal[3], u, color[3], v; /* u and v are NaN in a mesh that has none */
} Vertex;

/* What few meshes have. Without a second set of uvs, u and v are NaN. */
typedef struct {
    float u, v, alpha, unused;
} VertexExtra;

static const VertexExtra NO_EXTRA = {__builtin_nanf(""), __builtin_nanf(""), 1, 0};

/* The weighted sum of the unit directions in which u grows on the faces around a vertex. Or else a
 * file's unit tangent, with one of the weights below. */
typedef struct {
    float direction[3], weight;
} VertexTangent;

/* The bitangent is normal x tangent, or its opposite. */
enum { RIGHT_HANDED = -4, LEFT_HANDED = -8 };

typedef struct {
    uint32_t corners[4]; /* in `vertices` */
} Face;

/* The pairs that came from one mesh, and its size as a whole. */
typedef struct {
    uint32_t first, count;
    float area, volume; /* the second is 0 unless it is closed */
} FlatMesh;

/* A shape that so many rays meet that it is quicker to try it on all, a vector at a time. */
typedef struct {
    Ref shape;
    bool is_round, is_plane;       /* of a solid: it is a sphere, or an endless plane */
    float normal[3], across[2][3]; /* of a parallelogram: `across` measures along its two sides */
    float slack[2];                /* what rounding does to those, for each unit of distance */
} Loose;

struct FlatGeometry {
    Cell *nodes, *leaves;
    Ref root, loose_root; /* the second BVH holds the loose shapes, for use inside an instance */
    const Loose *loose;
    uint32_t loose_count;

    const void *records[KINDS];
    const FlatMaterial *materials;
    const ObjectSpace *object_spaces;
    const FlatMesh *meshes;            /* in the order of their pairs */
    uint32_t mesh_count, motion_count; /* there are motions up to the last pair that has one */
    const FlatCurve *curves;
    const Face *faces;
    const Vertex *vertices;
    const VertexTangent *tangents; /* up to the last vertex of a mesh that has a normal map */
    const VertexExtra *extras;     /* up to the last vertex of a mesh that has any */
    uint32_t tangent_count, extra_count;
    const FlatTransform *transforms;
    const Tag *tags[KINDS];    /* one for each record; NULL if none of the kind has one */
    const struct FlatCsg *csg; /* or NULL */
};

static inline Tag tag_at(const FlatGeometry *geometry, Kind kind, uint32_t index) {
    return geometry->tags[kind] ? geometry->tags[kind][index] : 0;
}

static inline const void *shape_record(const FlatGeometry *geometry, Ref shape) {
    return (const char *)geometry->records[ref_kind(shape)] +
           shape_index(shape) * RECORD_SIZES[ref_kind(shape)];
}

static inline const FlatCurve *curve_of(const FlatGeometry *geometry, const FlatSegment *segment) {
    return &geometry->curves[segment->curve];
}

/* NULL for any other shape, and for most pairs that stand still. */
static inline const FlatPairMotion *motion_of_pair(const FlatGeometry *geometry, Ref shape) {
    if (ref_kind(shape) != KIND_PAIR || shape_index(shape) >= geometry->motion_count) return NULL;
    return (const FlatPairMotion *)geometry->records[KIND_MOVING_PAIR] + shape_index(shape);
}

static inline const FlatInstance *instance_at(const FlatGeometry *geometry, uint32_t index) {
    return (const FlatInstance *)geometry->records[KIND_INSTANCE] + index;
}

static inline const FlatMaterial *material_at(const FlatGeometry *geometry, Ref material) {
    return &geometry->materials[material_index(material)];
}
