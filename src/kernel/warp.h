/* Maps from the unit square to discs and spheres. None rejects a point, so samples that are well
 * spread on the square stay well spread. */
#pragma once

#include "kernel/lanes/elementary.h"
#include "kernel/sampler.h"

INLINE Vecs in_disc(Square at) { return on_circle(square_root(at.u), at.v, splat(0)); }

/* Uniform over the part of the unit sphere within `height` of its top: 2 for all of it. */
INLINE Vecs on_cap(Square at, Floats height) {
    Floats drop = at.u * height;
    return on_circle(square_root(drop * (2 - drop)), at.v, 1 - drop);
}

/* The weights of a triangle's second and third corners. */
INLINE Square in_triangle(Square at) {
    Floats reach = square_root(at.u);
    return (Square){reach * (1 - at.v), reach * at.v};
}

/* Chooses with the given chance, and stretches `u` so that it is uniform again for its next use. */
INLINE Mask choose_with(Floats chance, Floats *u) {
    Mask chosen = *u < chance;
    *u = minimum(choose(chosen, *u, *u - chance) / choose(chosen, chance, 1 - chance),
                 splat(1 - 0x1p-24F));
    return chosen;
}

/* Its pdf is z / pi: a uniform point of the disc, lifted to the hemisphere. */
INLINE Vecs cosine_weighted(Square at) {
    return on_circle(square_root(at.u), at.v, square_root(1 - at.u));
}
