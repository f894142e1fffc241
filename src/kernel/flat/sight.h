/* Which hidden things a ray meets. It goes through the others as if they were not there. */
#pragma once

#include "kernel/flat/material.h"

/* A path's sight only ever falls. Up to its first matte bounce it makes an image, and from there on
 * it finds light. So all that is hidden from reflections still lights the scene, by way of mirrors
 * and glass too, and photons have the same sight as the paths that they stand in for. */
typedef enum {
    SIGHT_MATTE,   /* that of a shadow ray too, unless it is given another */
    SIGHT_BLURRED, /* a reflection so rough that what blocks it would pass for a shadow */
    SIGHT_SHARP,
    SIGHT_CAMERA,
    SIGHT_FULL, /* of rays that only ask where a shape is */
    SIGHT_MASK = 7
} Sight;

static const uint32_t UNSEEN_TRAITS[SIGHT_MASK + 1] = {
    [SIGHT_MATTE] = TRAIT_SHEER | TRAIT_HIDDEN_FROM_SHADOWS,
    [SIGHT_BLURRED] = TRAIT_SHEER | TRAIT_HIDDEN_FROM_SHADOWS | TRAIT_HIDDEN_FROM_REFLECTIONS,
    [SIGHT_SHARP] = TRAIT_SHEER | TRAIT_HIDDEN_FROM_REFLECTIONS,
    [SIGHT_CAMERA] = TRAIT_SHEER | TRAIT_HIDDEN_FROM_CAMERA,
    [SIGHT_FULL] = TRAIT_SHEER,
};

/* A ray that passes a surface by one of these gets none of its light either. */
enum { HIDDEN_FROM_VIEW = TRAIT_HIDDEN_FROM_CAMERA | TRAIT_HIDDEN_FROM_REFLECTIONS };

/* A ray's `sight` is a Sight, plus any traits that do not hide things from it all the same. */
static inline uint32_t unseen_traits(uint32_t sight) {
    return UNSEEN_TRAITS[sight & SIGHT_MASK] & ~sight;
}
