/* The kernel's records for each kind of shape. */
#pragma once

#include "compile/builder.h"

/* Whether records_add can take it. Otherwise it needs an instance, which can move in any way. */
bool records_can_add(const RtShape *shape, const Placement *placement);

/* A primitive or a mesh. */
bool records_add(Builder *builder, const RtShape *shape, const Placement *placement);

/* Makes the record and box of a sphere that stands where it was made, without changing the builder.
 * False for any other shape, and for a sphere that needs more than that. */
bool records_plain_sphere(const Builder *builder, const RtShape *shape, FlatSphere *record,
                          Box *box);
