/* Work on an image's pixels, shared out by rows. */
#pragma once

#include "image/image.h"
#include "math/float4.h"
#include <string.h>

/* `worker` is below the count that image_threads gives. */
typedef void RowJob(const void *context, int y, int worker);

/* For `threads` as in RtDisplay. */
int image_threads(int threads);
void for_each_row(const RtImage *image, int threads, RowJob *job, const void *context);

static inline Float4 load_pixel(const RtPixel *pixel) {
    Float4 value;
    memcpy(&value, pixel, sizeof value);
    return value;
}

static inline void store_pixel(RtPixel *pixel, Float4 value) {
    memcpy(pixel, &value, sizeof value);
}

static inline Float4 with_alpha(Float4 color, float alpha) {
    color[3] = alpha;
    return color;
}

static inline float brightest_channel(Float4 color) {
    float most = color[0] > color[1] ? color[0] : color[1];
    return most > color[2] ? most : color[2];
}
