/* The kernel's records for each kind of shape. */
#pragma once

#include "compile/builder.h"

/* Whether shapes_add can take it. Otherwise it needs an instance, which can move in any way. */
bool shapes_can_add(const RtShape *shape, const Placement *placement);

/* A primitive or a mesh. */
bool shapes_add(Builder *builder, const RtShape *shape, const Placement *placement);
