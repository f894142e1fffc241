/* Reading an image texture. */
#pragma once

#include "kernel/flat_material.h"
#include "kernel/functions.h"
#include "kernel/sampler.h"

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
INLINE Vecs image_color(const FlatTexture *texture, Square uv, bool as_color) {
    bool decode = as_color && texture->is_srgb;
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
