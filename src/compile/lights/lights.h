/* Finds the lights of a world: its emitting shapes, wherever instances put them, and its lamps. */
#pragma once

#include "compile/model.h"

/* Emitting shapes past this number are not aimed at. They still shine on the rays that meet them.
 */
enum { MAX_SAMPLED_SHAPES = 1 << 20 };

/* `lights` must be freed, whether or not this succeeds. */
bool lights_compile(FlatLights *lights, const RtShape *world, const Model *top, int threads,
                    RtError *error);
void lights_free(FlatLights *lights);
