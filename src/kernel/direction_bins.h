/* Bins of directions, on the square of an octahedron. They take no trigonometry to find. */
#pragma once

#include "kernel/flat/work.h"
#include "kernel/lanes/vectors.h"

/* The octahedron's lower half is folded out into the corners of the square from -1 to 1. */
INLINE Square folded(Square at, Mask is_lower) {
    return choose_square(
        is_lower,
        (Square){times_sign(1 - absolute(at.v), at.u), times_sign(1 - absolute(at.u), at.v)}, at);
}

INLINE Vecs direction_in_bin(Words bin, Square within) {
    Square at = {(to_floats(bin % BIN_SIDE) + within.u) * (2.0F / BIN_SIDE) - 1,
                 (to_floats(bin / BIN_SIDE) + within.v) * (2.0F / BIN_SIDE) - 1};
    Floats height = 1 - absolute(at.u) - absolute(at.v);
    at = folded(at, height < 0);
    return unit((Vecs){at.u, height, at.v});
}

/* `pdf` gets that of directions that are drawn in that bin alone. */
INLINE Words bin_of(Vecs direction, Floats *pdf) {
    Floats shrink = 1 / sum_of(magnitudes(direction)), last = splat(BIN_SIDE - 1);
    Square at = folded((Square){direction.x * shrink, direction.z * shrink}, direction.y < 0);
    *pdf = shrink * shrink * shrink * (0.25F * BINS);
    return to_words(clamp((at.u + 1) * (0.5F * BIN_SIDE), splat(0), last)) +
           to_words(clamp((at.v + 1) * (0.5F * BIN_SIDE), splat(0), last)) * BIN_SIDE;
}
