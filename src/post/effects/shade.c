/* The effects that multiply each pixel by a number, which depends on its place in the frame. */
#include "base/digest.h"
#include "post/effects/steps.h"
#include <math.h>

typedef struct {
    RtImage *image;
    const RtEffectOptions *options;
    float strength;
    uint64_t key;
} Shade;

static inline void scale_pixel(RtImage *image, int x, int y, float factor) {
    size_t i = image_index(image, x, y);
    Float4 factors = {factor, factor, factor, 1};
    store_pixel(&image->pixels[i], load_pixel(&image->pixels[i]) * factors);
    if (image->exact)
        store_pixel(&image->exact->pixels[i], load_pixel(&image->exact->pixels[i]) * factors);
}

/* From -1 to 1. */
static float from_middle(int pixel, int length) {
    return (float)(2 * pixel + 1 - length) / (float)length;
}

static void vignette_row(const void *context, int y, int worker) {
    (void)worker;
    const float untouched = 0.3F; /* of the way to a corner */
    const Shade *shade = context;
    const RtEffectOptions *frame = shade->options;
    float down = from_middle(frame->y + y, frame->height);
    for (int x = 0; x < shade->image->width; x++) {
        float across = from_middle(frame->x + x, frame->width),
              t = (sqrtf((across * across + down * down) / 2) - untouched) / (1 - untouched);
        if (t > 0) scale_pixel(shade->image, x, y, 1 - shade->strength * t * t * (3 - 2 * t));
    }
}

void add_vignette(RtImage *image, double strength, const RtEffectOptions *options) {
    for_each_row(image, options->threads, vignette_row,
                 &(Shade){image, options, .strength = (float)strength});
}

/* Nearly normal: the sum of four uniform numbers, from the finalizer of SplitMix64. */
static float bell_noise(uint64_t key) {
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9U;
    key = (key ^ key >> 27) * 0x94D049BB133111EBU;
    key ^= key >> 31;
    uint64_t sum = (key & 0xFFFF) + (key >> 16 & 0xFFFF) + (key >> 32 & 0xFFFF) + (key >> 48);
    return ((float)(int)sum / 0xFFFF - 2) * sqrtf(3);
}

static void grain_row(const void *context, int y, int worker) {
    (void)worker;
    const Shade *shade = context;
    uint64_t key = DIGEST_NUMBERS(shade->key, shade->options->y + y);
    for (int x = 0; x < shade->image->width; x++) {
        uint64_t column = (uint64_t)shade->options->x + (uint64_t)x;
        float change = shade->strength * bell_noise(key + column * 0x9E3779B97F4A7C15U);
        /* Cut on both sides, which keeps the mean. */
        scale_pixel(shade->image, x, y, change < -1 ? 0 : change > 1 ? 2 : 1 + change);
    }
}

void add_grain(RtImage *image, double strength, uint64_t seed, const RtEffectOptions *options) {
    for_each_row(image, options->threads, grain_row,
                 &(Shade){image, options, (float)strength, DIGEST_NUMBERS(seed, options->number)});
}
