/* Sets of a block's points, and the sorting of points by what they have in common. */
#pragma once

#include "kernel/flat/tape.h"
#include "kernel/lanes/lanes.h"

/* A bit for each point of a block. */
typedef uint64_t Points;

INLINE uint32_t lanes_of(Points points, uint32_t vector) {
    return (uint32_t)(points >> vector * LANES) & ALL_LANES;
}

INLINE Points points_of(Mask mask, uint32_t vector) {
    return (Points)bits_of(mask) << vector * LANES;
}

/* Points that have one material, or one texture. */
typedef struct {
    const void *shared;
    Points points;
} Patch;

/* None is empty, and no two overlap or have the same thing in common. */
typedef struct {
    uint32_t count;
    Patch items[TAPE_POINTS];
} Patches;

INLINE void add_patch(Patches *patches, const void *shared, Points points) {
    if (!shared || !points) return;
    for (Patch *patch = patches->items; patch < patches->items + patches->count; patch++)
        if (patch->shared == shared) {
            patch->points |= points;
            return;
        }
    patches->items[patches->count++] = (Patch){shared, points};
}
