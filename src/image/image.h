#pragma once

#include "base/references.h"
#include "rtlua/passes.h"

struct RtImage {
    References references;
    int width, height;
    RtImage *passes[RT_PASSES], *backdrop; /* of a render; each is retained, or NULL */
    RtPixel pixels[];
};

static inline size_t image_index(const RtImage *image, int x, int y) {
    return (size_t)y * (size_t)image->width + (size_t)x;
}

static inline size_t image_area(const RtImage *image) {
    return image_index(image, 0, image->height);
}

/* All zeros, so a large one takes no memory until it is written to. The size is not checked. */
RtImage *image_new_clear(int width, int height, RtError *error);

bool image_is_opaque(const RtImage *image);
