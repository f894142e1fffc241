/* The walk from a shape down to its parts. It gathers what the wrappers on the way do to them. */
#pragma once

#include "scene/shape.h"

typedef struct Spin Spin;

/* A point p is at transform(p) + time * velocity, and from there goes through the spin, if any. */
typedef struct {
    Transform transform;
    RtVec3 velocity;
    const Spin *spin;
    const RtMaterial *material; /* in place of the shape's own, or NULL */
    Tag tag;                    /* likewise, or 0 */
    uint32_t hidden;            /* the traits that are added to the material */
    bool is_transformed;        /* by a transform or motion, if only by one that does nothing */
} Placement;

/* A turn about the origin while the shutter is open, and where the result is placed. */
struct Spin {
    RtVec3 axis;
    double degrees;
    Placement outer;
};

Placement placement_none(void);

/* All of it, at a time from 0 to 1. */
Transform placement_at(const Placement *placement, double time);

static inline bool placement_moves(const Placement *placement) {
    return placement->spin || !rt_equal(placement->velocity, rt_splat(0));
}

typedef enum {
    WALK_STOP,
    WALK_ON,
    WALK_INTO, /* the members of a group, the operands of CSG, or the boundary of a volume */
} Step;

/* Gets groups, CSG, volumes, lamps, meshes and primitives that are not empty, in the order written.
 */
typedef Step Visitor(void *context, const RtShape *shape, const Placement *placement);

static inline Step step_unless_failed(bool ok) { return ok ? WALK_ON : WALK_STOP; }

/* False if a visit stopped it. */
bool shape_walk(const RtShape *shape, const Placement *placement, Visitor *visit, void *context);
