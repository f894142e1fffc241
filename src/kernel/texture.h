/* Looking up textures, whichever each lane has. */
#pragma once

#include "kernel/flat_material.h"
#include "kernel/noise.h"

/* A place on a shape, in the coordinates of its constructor. */
typedef struct {
    Vecs point;
    Square uv;
} Coordinates;

/* Stripes across z, stirred by turbulence, as in the book. */
INLINE Vecs marble(const FlatTexture *texture, Vecs p) {
    Floats phase = texture->scale * p.z + 10 * absolute(fractal_noise(p, 7));
    return grey(0.5F + 0.5F * turned_by(phase * (0.5F / PI)).y);
}

INLINE Mask is_odd_cell(const FlatTexture *texture, Vecs p) {
    Vecs cell = scale(p, splat(texture->scale));
    return fraction(0.5F * (round_down(cell.x) + round_down(cell.y) + round_down(cell.z))) > 0;
}

INLINE Floats from_srgb(Floats encoded) {
    Floats curved = exponential(2.4F * logarithm((encoded + 0.055F) * (1 / 1.055F)));
    return choose(encoded <= 0.04045F, encoded * (1 / 12.92F), curved);
}

/* The two rows or columns of pixels around a coordinate, and the second one's weight. */
typedef struct {
    Words at[2];
    Floats weight;
} Taps;

/* The image repeats, but its edges do not blend with the opposite ones, so that it can fill a quad.
 */
INLINE Taps taps_around(Floats coordinate, uint32_t pixels) {
    Floats last = splat((float)(pixels - 1));
    Floats within = choose(coordinate == 1, coordinate, fraction(coordinate));
    Floats place = clamp(within * (float)pixels - 0.5F, splat(0), last), before = round_down(place);
    return (Taps){{to_words(before), to_words(minimum(before + 1, last))}, place - before};
}

/* Bilinear, in linear light. Where a texture is finer than the picture, a pixel's samples average
 * it. */
INLINE Vecs image_color(const FlatTexture *texture, Square uv, bool decode) {
    Taps across = taps_around(uv.u, texture->width), up = taps_around(uv.v, texture->height);
    Vecs sum = grey(splat(0));
    for (int corner = 0; corner < 4; corner++) {
        Words index =
            (texture->height - 1 - up.at[corner / 2]) * texture->width + across.at[corner % 2];
        Places places = places_in(texture->pixels, 4 * sizeof(float), index);
        Vecs color = first_three(gather4(&places, 0));
        if (decode) color = (Vecs){from_srgb(color.x), from_srgb(color.y), from_srgb(color.z)};
        Floats weight = (corner % 2 ? across.weight : 1 - across.weight) *
                        (corner / 2 ? up.weight : 1 - up.weight);
        sum = add_scaled(sum, weight, color);
    }
    return sum;
}

/* Replaces `color` in the lanes that have a texture, one texture at a time. A checker hands each of
 * its lanes on to the texture of their cell, if that has one. Leaves `maps` all NULL. */
APART void look_up_textures(const FlatTexture *maps[LANES], const Coordinates *where, bool as_color,
                            Vecs *color) {
    for (int lane = 0; lane < LANES; lane += !maps[lane]) {
        const FlatTexture *texture = maps[lane];
        if (!texture) continue;
        Mask same = {0}, odd = {0};
        Vecs found;
        if (texture->kind == TEXTURE_CHECKER) {
            odd = is_odd_cell(texture, where->point);
            found = choose3(odd, splat3(texture->colors[1]), splat3(texture->colors[0]));
        } else if (texture->kind == TEXTURE_NOISE) {
            found = marble(texture, where->point);
        } else {
            found = image_color(texture, where->uv, as_color && texture->is_srgb);
        }
        for (int i = lane; i < LANES; i++) {
            same[i] = -(maps[i] == texture);
            if (same[i]) maps[i] = texture->cells[-odd[i]];
        }
        *color = choose3(same, found, *color);
    }
}
