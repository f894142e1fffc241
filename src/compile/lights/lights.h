/* The lights of a world, and the tree over them: first its emitting shapes, and then its lamps. */
#pragma once

#include "compile/geometry.h"

/* `lights` must be freed, whether or not this succeeds. */
bool lights_compile(FlatLights *lights, const RtShape *world, const Geometry *top, int threads,
                    RtError *error);
void lights_free(FlatLights *lights);
