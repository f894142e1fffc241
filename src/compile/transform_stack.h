/* From a placement to the kernel's transforms, and what those do to a box. */
#pragma once

#include "base/list.h"
#include "compile/space.h"
#include "scene/shapes/walk.h"

/* The matrix of `t`, with `last` as a fourth column. */
void write_rows(float rows[3][4], const Transform *t, RtVec3 last);

Affine affine_of(const Transform *t, RtVec3 velocity);

/* As the shutter opens. */
Transform transform_of(const Affine *affine);

static inline double longest_axis(const Transform *t) {
    return fmax(rt_length(t->x), fmax(rt_length(t->y), rt_length(t->z)));
}

/* Adds the transforms that lead out of the space `from`, through the placement, and into `to`. */
bool stack_add(List *transforms, const Space *from, const Placement *placement, const Space *to,
               RtError *error);

bool stack_moves(const FlatTransform *transforms, size_t count);
Transform stack_at_start(const FlatTransform *transforms, size_t count);

/* Holds all that the transforms make of `inner` while the shutter is open. */
Extent stack_sweep(const FlatTransform *transforms, size_t count, Extent inner);
