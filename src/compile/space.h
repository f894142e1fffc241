/* A geometry's space. Floats are precise near zero and overflow when squared far from it, so a
 * shape is moved and scaled, in doubles, until its detail is near the origin and about one unit in
 * size. The choice depends on the shape alone, unless that leaves the camera far from the origin.
 */
#pragma once

#include "base/digest.h"
#include "math/box.h"
#include "math/extent.h"
#include "rtlua/camera.h"
#include "rtlua/scene.h"

/* No coordinate in a geometry's space may pass this, so that cubes of them fit a float. */
#define SPACE_LIMIT 1e12

typedef struct {
    RtVec3 origin;
    double scale; /* a power of two, which rounds nothing */
} Space;

Space space_for(const RtShape *shape);

/* An origin for the top of a world, in place of that of its shape's space. All zeros is none. */
typedef struct {
    RtVec3 origin;
    double reach; /* the camera's subject lies within this of it */
} Anchor;

/* None, unless the camera looks at something far from the origin of the shape's space: things out
 * of view have then drawn that away. It moves in steps, so that most frames of a flight share one.
 */
Anchor anchor_for(const RtShape *shape, const RtCamera *camera, int width, int height);

static inline Digest digest_anchor(Digest earlier, Anchor anchor) {
    if (anchor.reach == 0) return earlier;
    return DIGEST_NUMBERS(earlier, anchor.origin.x, anchor.origin.y, anchor.origin.z, anchor.reach);
}

/* The scale that makes `size` about one unit. */
static inline double scale_for(double size) { return isnormal(size) ? ldexp(1, -ilogb(size)) : 1; }

static inline RtVec3 space_point(const Space *space, RtVec3 point) {
    return rt_scale(rt_sub(point, space->origin), space->scale);
}

/* First `t`, and then into the space. */
static inline Transform space_after(const Space *space, const Transform *t) {
    return (Transform){rt_scale(t->x, space->scale), rt_scale(t->y, space->scale),
                       rt_scale(t->z, space->scale), space_point(space, t->offset)};
}

static inline Transform space_exit(const Space *space) {
    return blob_around(space->origin, 1 / space->scale);
}

static inline bool space_holds(RtVec3 point) {
    return fabs(point.x) < SPACE_LIMIT && fabs(point.y) < SPACE_LIMIT &&
           fabs(point.z) < SPACE_LIMIT;
}

/* A little larger, which covers the rounding of a shape's numbers, and cut to the limit. */
Box box_of_extent(Extent extent);
Extent extent_of_box(Box box);
