/* Reading an image texture. */
#pragma once

#include "kernel/flat/texture.h"
#include "kernel/lanes/elementary.h"

/* The power 2.4 is the square times the root to the power 0.8, for which this polynomial is good to
 * a millionth. */
INLINE Floats from_srgb(Floats encoded) {
    static const float terms[] = {-0.132457356F,  0.211800497F,   -0.168204466F, 0.0378457394F,
                                  -0.0416759601F, -0.0792704493F, -0.800015746F, 1};
    Floats base = mul_add(encoded - 1, splat(1 / 1.055F), splat(1));
    Floats curved = base * base * polynomial(1 - square_root(base), terms, 8);
    return choose(encoded <= 0.04045F, encoded * (1 / 12.92F), curved);
}

/* The two rows or columns of pixels around a coordinate, and the second one's weight. */
typedef struct {
    Words at[2];
    Floats weight;
} Taps;

INLINE Floats image_coordinate(const FlatImage *image, int axis, Square uv) {
    const float *row = image->uv[axis];
    return row[0] * uv.u + row[1] * uv.v + row[2];
}

INLINE Floats wrapped(Floats coordinate, RtWrap wrap) {
    if (wrap == RT_WRAP_MIRROR) return 1 - absolute(2 * fraction(0.5F * coordinate) - 1);
    if (wrap == RT_WRAP_CLAMP) return coordinate;
    return choose(coordinate == 1, coordinate, fraction(coordinate));
}

INLINE Taps taps_around(const FlatImage *image, int axis, Square uv) {
    float pixels = (float)(axis ? image->height : image->width);
    Floats last = splat(pixels - 1);
    Floats place = wrapped(image_coordinate(image, axis, uv), image->wrap[axis]) * pixels;
    place = image->nearest ? round_down(place) : place - 0.5F;
    if (image->wrap[axis] == RT_WRAP_REPEAT && !image->nearest)
        place = maximum(choose(place < 0, place + pixels, place), splat(0));
    else
        place = clamp(place, splat(0), last);
    Floats before = minimum(round_down(place), last);
    return (Taps){{to_words(before), to_words(zero_unless(before < last, before + 1))},
                  place - before};
}

INLINE Floats from_byte(Words word) { return to_floats(word & 255) * (1 / 255.0F); }

INLINE Floats4 pixels_at(const FlatPixels *pixels, Words index) {
    if (pixels->bytes) {
        Words rgba = gather_words((const void *)pixels->bytes, index);
        return (Floats4){from_byte(rgba), from_byte(rgba >> 8), from_byte(rgba >> 16),
                         from_byte(rgba >> 24)};
    }
    Places places = places_in(pixels->floats, 4 * sizeof(float), index);
    return gather4(&places, 0);
}

/* So that the waits for two rows overlap. */
INLINE void prefetch_pixels(const FlatPixels *pixels, Words index) {
    for (int lane = 0; pixels->bytes && lane < LANES; lane++)
        __builtin_prefetch((const uint32_t *)(const void *)pixels->bytes + index[lane]);
}

INLINE RtChannel channel_for(const FlatImage *image, TextureUse use) {
    return use == AS_ALPHA && image->channel == RT_ALL_COLORS && image->has_alpha ? RT_ALPHA
                                                                                  : image->channel;
}

INLINE Vecs color_of_pixels(const FlatPixels *pixels, Words index, RtChannel channel) {
    Floats4 pixel = pixels_at(pixels, index);
    Vecs color = first_three(pixel);
    if (pixels->is_srgb) color = (Vecs){from_srgb(color.x), from_srgb(color.y), from_srgb(color.z)};
    return channel == RT_ALL_COLORS
               ? color
               : grey(channel == RT_ALPHA ? pixel.w : component(color, channel));
}

INLINE Vecs with_factor_and_offset(const FlatImage *image, Vecs color) {
    return add(mul(color, splat3(image->factor)), splat3(image->offset));
}

/* Never quite 0, so that a place that is all clear still has a colour. */
INLINE Floats coverage_at(const FlatImage *alpha, Words index) {
    Vecs value = with_factor_and_offset(
        alpha, color_of_pixels(&alpha->numbers, index, channel_for(alpha, AS_ALPHA)));
    return clamp(sum_of(value), splat(1e-6F), splat(3));
}

/* Moves a weight from between two pixels toward the one that covers more, and returns their blend's
 * coverage. */
INLINE Floats weigh_by_coverage(Floats *weight, Floats first, Floats second) {
    Floats both = mul_add(*weight, second, (1 - *weight) * first);
    *weight = *weight * second / both;
    return both;
}

/* Bilinear, in linear light. Where a texture is finer than the picture, a pixel's samples average
 * it. Blending by differences keeps an even image exactly even. */
INLINE Vecs filtered(const FlatImage *image, const FlatPixels *pixels, Square uv,
                     RtChannel channel) {
    Taps across = taps_around(image, 0, uv), up = taps_around(image, 1, uv);
    Words indices[4];
    Vecs corners[4];
    for (int corner = 0; corner < 4; corner++)
        indices[corner] =
            (image->height - 1 - up.at[corner / 2]) * image->width + across.at[corner % 2];
    prefetch_pixels(pixels, indices[2]);
    for (int corner = 0; corner < 4; corner++)
        corners[corner] = color_of_pixels(pixels, indices[corner], channel);
    Floats weights[2] = {across.weight, across.weight};
    if (image->coverage) {
        Floats rows[2];
        for (size_t row = 0; row < 2; row++)
            rows[row] =
                weigh_by_coverage(&weights[row], coverage_at(image->coverage, indices[2 * row]),
                                  coverage_at(image->coverage, indices[2 * row + 1]));
        weigh_by_coverage(&up.weight, rows[0], rows[1]);
    }
    Vecs below = add_scaled(corners[0], weights[0], sub(corners[1], corners[0])),
         above = add_scaled(corners[2], weights[1], sub(corners[3], corners[2]));
    return add_scaled(below, up.weight, sub(above, below));
}

/* A normal map leans along the image's own axes, which the view may have turned or mirrored. */
INLINE Vecs turned_with_image(const FlatImage *image, Square uv, Vecs color) {
    Vecs turned = {splat(0.5F), splat(0.5F), color.z};
    for (int axis = 0; axis < 2; axis++) {
        Floats lean = (axis ? color.y : color.x) - 0.5F;
        if (image->wrap[axis] == RT_WRAP_MIRROR)
            lean = times_sign(lean, 0.5F - fraction(0.5F * image_coordinate(image, axis, uv)));
        Vecs along = {splat(image->uv[axis][0]), splat(image->uv[axis][1]), splat(0)};
        turned = add_scaled(turned, lean, unit(along));
    }
    return turned;
}

INLINE Floats step_at(float edge, Floats value) { return zero_unless(value >= edge, splat(1)); }

APART Vecs image_color(const FlatTexture *texture, Square uv, TextureUse use) {
    const FlatImage *image = &texture->image;
    const FlatPixels *pixels = use == AS_COLOR ? &image->colors : &image->numbers;
    Vecs color =
        with_factor_and_offset(image, filtered(image, pixels, uv, channel_for(image, use)));
    float cutoff = image->cutoff;
    if (cutoff > 0)
        color =
            (Vecs){step_at(cutoff, color.x), step_at(cutoff, color.y), step_at(cutoff, color.z)};
    return use == AS_NORMAL ? turned_with_image(image, uv, color) : color;
}
