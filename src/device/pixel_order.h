/* The order in which pixels are traced: down each column of a strip, strip after strip. So any run
 * of them is a compact patch, whose rays meet the same parts of a BVH. A pixel is y << 16 | x. */
#pragma once

#include "image/image.h"
#include <stdint.h>

enum { STRIP_HEIGHT = 8 };

static inline uint32_t pixel_in_order(const RtImage *image, uint32_t number) {
    uint32_t strip_area = STRIP_HEIGHT * (uint32_t)image->width, within = number % strip_area;
    uint32_t top = number / strip_area * STRIP_HEIGHT, rows = (uint32_t)image->height - top;
    if (rows > STRIP_HEIGHT) rows = STRIP_HEIGHT;
    return (top + within % rows) << 16 | within / rows;
}

static inline size_t index_of_pixel(const RtImage *image, uint32_t pixel) {
    return image_index(image, (int)(pixel & 0xFFFF), (int)(pixel >> 16));
}
