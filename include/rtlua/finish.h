/* What is put behind a picture, and what is done to it once it is traced. Both are immutable. */
#pragma once

#include "rtlua/formula.h"
#include "rtlua/image.h"
#include "rtlua/linkage.h"
#include "rtlua/outline.h"

RT_BEGIN_API

/* Its colours are exact: see rt_image_exact. */
typedef struct RtBackdrop RtBackdrop;

RtBackdrop *rt_backdrop_color(RtVec3 backdrop, RtError *error);

/* Copies the image, over white where it is clear. It is scaled and cut so as to cover a frame. */
RtBackdrop *rt_backdrop_image(const RtImage *image, RtError *error);

/* What a frame of this size shows of it. `threads` is as in RtDisplay. */
RtImage *rt_backdrop_picture(const RtBackdrop *backdrop, int width, int height, int threads,
                             RtError *error);

/* The memory that it holds. */
size_t rt_backdrop_bytes(const RtBackdrop *backdrop);

RtBackdrop *rt_backdrop_retain(RtBackdrop *backdrop);
void rt_backdrop_release(RtBackdrop *backdrop);

/* One step in linear light, or several in order. Strengths are from 0 to 1. */
typedef struct RtEffect RtEffect;

/* Spreads this share of the light into a glow. Exact colours give none. */
RtEffect *rt_effect_bloom(double strength, RtError *error);

/* A Gaussian, with this standard deviation. */
RtEffect *rt_effect_blur(double pixels, RtError *error);

/* Takes this share from the corners, and nothing from the middle. */
RtEffect *rt_effect_vignette(double strength, RtError *error);

/* Multiplies each pixel by a random number around 1, with this standard deviation. */
RtEffect *rt_effect_grain(double strength, int64_t seed, RtError *error);

/* Copies the image, and blends it in with exact colours and its top left pixel at (x, y). */
RtEffect *rt_effect_overlay(const RtImage *image, int x, int y, RtError *error);

/* The same for an outline in one colour, such as a text. Its unit is a pixel, and its origin lies x
 * to the right of the picture's top left corner and y below it. */
RtEffect *rt_effect_outline(RtOutline *outline, RtVec3 color, double x, double y, RtError *error);

/* The formula's point is the pixel's colour. u runs to the right and v upward, from 0 to 1. */
RtEffect *rt_effect_formula(RtFormula *formula, RtError *error);

RtEffect *rt_effect_chain(RtEffect *const *effects, size_t count, RtError *error);

RtEffect *rt_effect_retain(RtEffect *effect);
void rt_effect_release(RtEffect *effect);

/* Where an image lies in its frame and its film. All zeros is a still that fills the frame. */
typedef struct {
    int width, height; /* of the frame; 0 means the image's */
    int x, y;          /* of the image's top left pixel, in the frame */
    int number;        /* of the frame, for grain */
    double coarseness; /* the pixels of an effect to one of the image's; 0 means 1 */
    int threads;       /* as in RtDisplay */
} RtEffectOptions;

/* A new image, with the same passes. */
RtImage *rt_image_apply(const RtImage *image, const RtEffect *effect, RtEffectOptions options,
                        RtError *error);

RT_END_API
