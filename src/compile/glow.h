/* The emission of a world's volumes. */
#pragma once

#include "compile/builder.h"

/* Fills that in for the volume that is to be the builder's next, and lists it among the emitters.
 * `surveyed` is for the distinct ones so far, and starts empty. */
bool glow_add(Builder *builder, Table *surveyed, const Volume *volume, const Geometry *boundary,
              FlatFog *fog);
