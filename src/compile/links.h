/* From a placement to the kernel's links, and what those do to a box. */
#pragma once

#include "base/list.h"
#include "compile/space.h"
#include "scene/shapes/walk.h"

/* The matrix of `t`, with `last` as a fourth column. */
void write_rows(float rows[3][4], const Transform *t, RtVec3 last);

Affine affine_of(const Transform *t, RtVec3 velocity);

/* As the shutter opens. */
Transform transform_of(const Affine *affine);

/* Adds the links that lead out of the space `from`, through the placement, and into `to`. */
bool links_add(List *links, const Space *from, const Placement *placement, const Space *to,
               RtError *error);

bool links_move(const Link *links, size_t count);
Transform links_at_start(const Link *links, size_t count);

/* Holds all that the links make of `inner` while the shutter is open. */
Extent links_sweep(const Link *links, size_t count, Extent inner);
