/* Shapes as the user described them: a graph without cycles, whose parts may be shared. */
#pragma once

#include "base/digest.h"
#include "base/references.h"
#include "math/transform.h"
#include "rtlua/scene.h"
#include <stdint.h>

typedef enum { FORM_SPHERE, FORM_GROUP, FORM_TRANSFORMED } Form;

/* The first member of each struct below. `form` says which. */
struct RtShape {
    References references;
    Form form;
    uint32_t primitives; /* counting each use of a shared part */
    uint32_t nesting;    /* limited, so that recursion over a shape is safe */
    Digest digest;       /* of all that it looks like */
};

static inline Digest shape_digest(const RtShape *shape) { return shape ? shape->digest : 0; }

typedef struct {
    RtShape base;
    RtVec3 center;
    double radius;
    RtMaterial *material; /* NULL for the default */
} Sphere;

typedef struct {
    RtShape base;
    _Atomic(RtBounds *) bounds; /* once they have been asked for */
    size_t count;
    RtShape *members[];
} Group;

typedef struct {
    RtShape base;
    RtShape *inner; /* never a Transformed itself: transforms in a row become one */
    Transform transform;
} Transformed;

/* A sphere where the transforms above it have put it. */
typedef struct {
    RtVec3 center;
    double radius;
    const RtMaterial *material;
} PlacedSphere;

typedef bool SphereVisitor(void *context, const PlacedSphere *sphere);

/* Visits, in the order written, the `primitives` spheres of a shape, until a visit returns false.
 */
bool shape_visit(const RtShape *shape, SphereVisitor *visit, void *context);
