/* Looking up textures for a block of points, whichever each point has. */
#pragma once

#include "kernel/tape.h"

/* A place on a shape, in the coordinates of its constructor. */
typedef struct {
    Vecs point;
    Vecs normal; /* unit and outward, or zero in fog */
    Square uv;
} Coordinates;

/* A bit for each point of a block. */
typedef uint64_t Points;

INLINE uint32_t lanes_of(Points points, uint32_t vector) {
    return (uint32_t)(points >> vector * LANES) & ((1U << LANES) - 1);
}

INLINE Points points_of(Mask mask, uint32_t vector) {
    return (Points)bits_of(mask) << vector * LANES;
}
INLINE Mask mask_of_lanes(uint32_t bits) { return (splat_word(1) << lane_numbers() & bits) != 0; }

/* Stripes across z, stirred by turbulence, as in the book. */
INLINE Vecs marble(const FlatTexture *texture, Vecs p) {
    Floats phase = texture->scale * p.z + 10 * absolute(fractal_noise(p, 7));
    return grey(0.5F + 0.5F * turned_by(phase * (0.5F / PI)).y);
}

INLINE Mask is_odd_cell(const FlatTexture *texture, Vecs p) {
    Vecs cell = scale(p, splat(texture->scale));
    return fraction(0.5F * (round_down(cell.x) + round_down(cell.y) + round_down(cell.z))) > 0;
}

/* For all kinds but a formula. Returns the points that lie in a checker's odd cells. */
INLINE Points paint_pattern(const FlatTexture *texture, Points points, const Coordinates *where,
                            bool as_color, Vecs *colors) {
    Points odd_points = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        Vecs found;
        if (texture->kind == TEXTURE_CHECKER) {
            Mask odd = is_odd_cell(texture, where[v].point);
            found = choose3(odd, splat3(texture->colors[1]), splat3(texture->colors[0]));
            odd_points |= points_of(odd, v);
        } else if (texture->kind == TEXTURE_NOISE) {
            found = marble(texture, where[v].point);
        } else {
            found = image_color(texture, where[v].uv, as_color);
        }
        colors[v] = choose3(mask_of_lanes(lanes_of(points, v)), found, colors[v]);
    }
    return odd_points;
}

/* The points are packed for the tape, so that it spends nothing on those of other textures. */
INLINE void paint_formula(const FlatTape *tape, Points points, const Coordinates *where,
                          Registers *registers, Vecs *colors) {
    uint32_t count = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        uint32_t bits = lanes_of(points, v);
        if (!bits) continue;
        const Coordinates *at = &where[v];
        if (tape->inputs & READS_POINT) pack_inputs(registers, RT_INPUT_X, count, at->point, bits);
        if (tape->inputs & READS_NORMAL)
            pack_inputs(registers, RT_INPUT_NX, count, at->normal, bits);
        if (tape->inputs & READS_UV) {
            Mask on_surface = dot(at->normal, at->normal) > 0;
            pack_input(registers, RT_INPUT_U, count, zero_unless(on_surface, at->uv.u), bits);
            pack_input(registers, RT_INPUT_V, count, zero_unless(on_surface, at->uv.v), bits);
        }
        count += count_bits(bits);
    }
    run_tape(tape, registers, count);
    for (uint32_t v = 0, at = 0; at < count; v++) {
        uint32_t bits = lanes_of(points, v);
        if (!bits) continue;
        colors[v] =
            choose3(mask_of_lanes(bits), unpack_result(tape, registers, at, bits), colors[v]);
        at += count_bits(bits);
    }
}

INLINE Points points_with(const FlatTexture *const maps[TAPE_POINTS], Points among,
                          const FlatTexture *texture) {
    Points points = 0;
    for (; among; among &= among - 1)
        if (maps[__builtin_ctzll(among)] == texture) points |= among & -among;
    return points;
}

/* Replaces the colours of the points that are `waiting`, one texture at a time. A checker hands
 * each of its points on to the texture of their cell, if that has one, by changing `maps`. */
APART void look_up_textures(const FlatTexture *maps[TAPE_POINTS], Points waiting,
                            const Coordinates where[TAPE_VECTORS], bool as_color,
                            Registers *registers, Vecs colors[TAPE_VECTORS]) {
    while (waiting) {
        const FlatTexture *texture = maps[__builtin_ctzll(waiting)];
        Points points = points_with(maps, waiting, texture), odd = 0;
        if (texture->kind == TEXTURE_FORMULA)
            paint_formula(texture->tape, points, where, registers, colors);
        else
            odd = paint_pattern(texture, points, where, as_color, colors);
        waiting &= ~points;
        for (int cell = 0; cell < 2; cell++) {
            Points handed = texture->cells[cell] ? points & (cell ? odd : ~odd) : 0;
            waiting |= handed;
            for (; handed; handed &= handed - 1)
                maps[__builtin_ctzll(handed)] = texture->cells[cell];
        }
    }
}
