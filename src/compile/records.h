/* The kernel's records for each kind of shape. */
#pragma once

#include "compile/builder.h"

/* Whether shapes_add can take it. Otherwise it needs an instance, which can move in any way. */
bool shapes_can_add(const RtShape *shape, const Placement *placement);

/* A primitive or a mesh. */
bool shapes_add(Builder *builder, const RtShape *shape, const Placement *placement);

/* Makes the record and box of a sphere that stands where it was made, without changing the builder.
 * False for any other shape, and for a sphere that needs more than that. */
bool shapes_plain_sphere(const Builder *builder, const RtShape *shape, FlatSphere *record,
                         Box *box);
