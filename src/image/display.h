/* From linear light to the integers that a screen shows. */
#pragma once

#include "image/image.h"
#include <stdint.h>

/* An RtDisplay as tables, which threads can share. It goes back through free(). */
typedef struct DisplayTransform DisplayTransform;

DisplayTransform *display_transform_new(const RtDisplay *display, RtError *error);

/* In bytes: 1 or 2. */
static inline int display_sample_size(const RtDisplay *display) {
    return display->bits == 16 ? 2 : 1;
}

/* For `pixels` that lie in `image`. RGB for 3 channels and RGBA for 4. A sample of 16 bits has its
 * high byte first. */
void display_pixels(const DisplayTransform *transform, const RtImage *image, const RtPixel *pixels,
                    size_t count, int channels, uint8_t *samples);

/* The same for a whole image, in 8 bits whatever the display says. The caller frees it. */
uint8_t *display_bytes(const RtImage *image, const RtDisplay *display, int channels,
                       RtError *error);
