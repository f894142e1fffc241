/* A large group's plain spheres, added to a geometry on all threads. */
#pragma once

#include "compile/builder.h"

/* For a group that stands where it was made. Every member that is more than a plain sphere in a
 * material that the geometry has already is left to `visit`, in order. */
bool sphere_batch_add(Builder *builder, const Group *group, Visitor *visit, void *context);
