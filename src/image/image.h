#pragma once

#include "base/digest.h"
#include "base/references.h"
#include "rtlua/passes.h"

struct RtImage {
    References references;
    int width, height;
    RtImage *passes[RT_PASSES], *backdrop; /* of a render; each is retained, or NULL */
    RtImage *exact;                        /* see rt_image_exact; retained, or NULL */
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

/* The same, with an exact layer if `model` has one. */
RtImage *image_new_like(const RtImage *model, int width, int height, RtError *error);

/* For the end of a step that may fail: the image if `ok`, and else NULL, with the image released.
 */
RtImage *image_if(bool ok, RtImage *image);

bool image_is_opaque(const RtImage *image);
Digest image_digest(const RtImage *image);
