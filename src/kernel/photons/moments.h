/* The shutter's time is cut into moments, each with cells of its own. A surface that moves would
 * run through them, so its photons are kept where it is in the middle of their moment. */
#pragma once

#include "kernel/photons/cells.h"
#include "kernel/shading/motion.h"

/* Light that is carried along with a surface is smeared. Its cells can spare the photons for
 * shorter moments, since a pixel's samples all look into different ones anyway. */
enum { MOVING_MOMENTS = 8 }; /* in each of the others */

typedef struct {
    Words tag; /* for their cells */
    Floats count, middle;
} Moments;

INLINE Moments moments_at(const FlatCaustics *caustics, Floats time, Mask moves) {
    Floats count = (float)caustics->moments * choose(moves, splat(MOVING_MOMENTS), splat(1));
    Words number = to_words(time * count);
    return (Moments){number + ((Words)moves & FIRST_CELL_KIND), count,
                     (to_floats(number) + 0.5F) / count};
}

/* For a point of each surface and a unit direction there. */
INLINE Rays in_middle_of(const Moments *moments, const Motion *motion, Floats time, Rays rays) {
    return any(motion->moves) ? carried(motion, time, moments->middle, rays) : rays;
}

/* The way back. */
INLINE Rays from_middle_of(const Moments *moments, const Motion *motion, Floats time, Rays rays) {
    return any(motion->moves) ? carried(motion, moments->middle, time, rays) : rays;
}
