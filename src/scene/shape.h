/* Shapes as the user described them: a graph without cycles, whose parts may be shared. */
#pragma once

#include "kernel/flat/geometry.h"
#include "math/transform.h"
#include "rtlua/scene.h"
#include "scene/material.h"

typedef enum {
    FORM_SPHERE,
    FORM_PATCH,
    FORM_SOLID,
    FORM_SDF,
    FORM_CURVE,
    FORM_CLOUD,
    FORM_MESH,
    FORM_LAMP,
    FORM_GROUP,
    FORM_CSG,
    FORM_VOLUME, /* this and the rest are Wrappers */
    FORM_MODEL,
    FORM_WITH_MATERIAL,
    FORM_TAGGED,
    FORM_HIDDEN,
    FORM_TRANSFORMED,
    FORM_MOVING,
} Form;

/* The first member of each struct below. `form` says which. Counts are of each use of a part. */
struct RtShape {
    References references;
    uint32_t contents; /* see contents.h */
    uint8_t form;
    uint16_t nesting; /* limited, so that recursion over a shape is safe */
    uint32_t lamps_and_volumes : 24,
        motions : 8;      /* lamps and volumes; and motions inside one another */
    uint64_t primitives;  /* with a pair of triangles as one */
    Digest digest;        /* of all that it looks like */
    RtMaterial *material; /* of a primitive, mesh, volume or `:with`; may be NULL */
};

static inline Digest shape_digest(const RtShape *shape) { return shape ? shape->digest : 0; }

typedef struct {
    RtShape base;
    RtVec3 center;
    double radius;
} Sphere;

/* A quad or a triangle, with its corners as in FlatPair. */
typedef struct {
    RtShape base;
    RtVec3 corners[4];
} Patch;

typedef struct {
    RtShape base;
    Solid solid;
    float top;           /* see profile_of */
    Transform transform; /* from the inner space that its Profile describes */
} SolidShape;

typedef struct {
    RtShape base;
    RtFormula *distance; /* of the way from `origin` to a point */
    RtVec3 origin, low, high;
    Digest geometry; /* of all but the material */
} Sdf;

typedef enum { LAMP_SUN, LAMP_SPOT, LAMP_BULB, LAMP_AREA } LampKind;

typedef struct {
    RtShape base; /* a bulb or an area has a material */
    LampKind kind;
    RtVec3 position, direction, color;
    RtVec3 sides[2];    /* of an area, whose centre is its position */
    double radius;      /* of a bulb */
    double angle, core; /* radians from the axis to the edge, and to where a spot starts to fade */
} Lamp;

/* A group, a mesh, a curve, a cloud or CSG. */
typedef struct {
    RtShape base;
    _Atomic(RtBounds *) bounds; /* once they have been asked for */
} Compound;

typedef struct {
    RtVec3 center;
    double radius;
    Tint tint;
    uint32_t unused;
} CurveJoint;

typedef struct {
    Compound compound;
    bool is_ring, has_flat_ends;
    CurveJoint joints[]; /* one more than `primitives` */
} Curve;

/* From its cloud's origin, in that one's unit. Scans are large, and have no more digits than this.
 */
typedef struct {
    float center[3], radius;
    Tint tint;
} Dot;

typedef struct {
    Compound compound;
    RtVec3 origin;
    double unit;
    Dot dots[]; /* `primitives` of them */
} Cloud;

static inline bool is_made_of_balls(const RtShape *shape) {
    return shape->form == FORM_CURVE || shape->form == FORM_CLOUD;
}

static inline bool is_compound(const RtShape *shape) {
    return shape->form == FORM_GROUP || shape->form == FORM_MESH || shape->form == FORM_CSG ||
           is_made_of_balls(shape);
}

typedef struct PointTree PointTree;

typedef struct {
    Compound compound;
    size_t vertex_count;
    RtVec3 *vertices;
    RtVec3 *moved;       /* the same as the shutter closes, or NULL */
    Vertex *details;     /* NULL if it has no normals, colours or texture coordinates */
    VertexExtra *extras; /* these two only from a model file, and with details; or NULL */
    VertexTangent *tangents;
    Face *pairs;                     /* `primitives` of them */
    size_t face_count, corner_count; /* as they were given, for subdivision */
    uint32_t *polygons; /* their sizes and then their corners; NULL where the pairs tell */
    _Atomic(PointTree *) point_tree; /* once it has been measured often */
    atomic_uint walks;               /* until then */
} Mesh;

typedef struct {
    Compound compound;
    size_t count;
    uint64_t largest; /* the primitives of the member that has most */
    bool is_model;    /* it is all of a file, so no member outlasts the others */
    RtShape *members[];
} Group;

typedef enum { CSG_UNION, CSG_INTERSECTION, CSG_DIFFERENCE } CsgOperation;

/* What a cut face gets if the shape that cut it has none. Either may be 0. */
typedef struct {
    const RtMaterial *material;
    Tag tag;
} Finish;

static inline Finish finish_over(Finish top, Finish below) {
    return (Finish){top.material ? top.material : below.material, top.tag ? top.tag : below.tag};
}

typedef struct {
    Compound compound;
    CsgOperation operation;
    RtShape *operands[2];
    uint64_t terms; /* with those of operands that have the same operation */
    uint64_t uses;  /* of operands that are not CSG, through all levels and wrappers */
    Finish finish;  /* an operand owns the material */
} Csg;

/* For a loop over many shapes, which lie wherever malloc put them. */
static inline void prefetch_member(RtShape *const *members, size_t at, size_t count) {
    if (at + 32 >= count) return;
    __builtin_prefetch(members[at + 32]);
    __builtin_prefetch((const char *)members[at + 32] + sizeof(Sphere) - 1);
}

/* A shape with another material is no more than this. */
typedef struct {
    RtShape base;
    RtShape *inner;
} Wrapper;

/* It is drawn as what it holds, and has that shape's digest. See model/loaded.h for the rest. */
typedef struct Model {
    Wrapper wrapper;
    void (*release)(struct Model *model);
} Model;

static inline const RtShape *shape_drawn(const RtShape *shape) {
    return shape->form == FORM_MODEL ? ((const Wrapper *)shape)->inner : shape;
}

typedef struct {
    Wrapper wrapper;
    double density;     /* of the channel that has most; or with a formula, the greatest */
    RtVec3 hue;         /* each channel's share of that */
    RtFormula *formula; /* may be NULL */
    RtVec3 emit;
    RtFormula *emit_formula; /* a factor for that, or NULL */
} Volume;

typedef struct {
    Wrapper wrapper;
    Tag tag;
} Tagged;

typedef struct {
    Wrapper wrapper;
    int from; /* see rt_shape_hide */
} Hidden;

typedef struct {
    Wrapper wrapper;
    Transform transform;
} Transformed;

/* It has either an offset or a turn. */
typedef struct {
    Wrapper wrapper;
    RtVec3 offset, axis;
    double degrees;
} Moving;

/* A zeroed struct of `size` bytes with one reference, and one to `material`. Its digest is of
 * `name` and the material, for the caller to go on from. */
void *shape_new(size_t size, Form form, const char *name, RtMaterial *material, RtError *error);

/* The same for a Wrapper, which takes a reference to `inner`. */
void *shape_wrap(size_t size, Form form, const char *name, RtShape *inner, RtMaterial *material,
                 RtError *error);

/* Does to `inner` what a wrapper does to its own shape, unless that is to give it a material. */
RtShape *shape_wrap_like(const RtShape *like, RtShape *inner, RtError *error);

/* By any matrix that has an inverse. */
RtShape *shape_transformed(RtShape *shape, Transform transform, RtError *error);

/* Counts `part` as inside `whole`. False if that passes a limit. */
bool shape_include(RtShape *whole, const RtShape *part, RtError *error);

/* Calls `work`, which recurses as deeply as the shape is nested, on a stack with room for that. */
void shape_recurse(const RtShape *shape, void (*work)(void *context), void *context);
