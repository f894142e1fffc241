/* The lights of a world, and the tree over them: its emitting shapes, its lamps, and its glowing
 * fog. */
#pragma once

#include "compile/geometry.h"

/* `fog` may be NULL. `lights` must be freed, whether or not this succeeds. */
bool lights_compile(FlatLights *lights, const RtShape *world, const Geometry *top,
                    const Geometry *fog, int threads, RtError *error);
void lights_free(FlatLights *lights);
