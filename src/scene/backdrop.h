/* Backdrops as the user described them. */
#pragma once

#include "base/digest.h"
#include "image/image.h"
#include "rtlua/render.h"

struct RtBackdrop {
    References references;
    RtImage *image; /* opaque, finite and not negative; of one pixel for a colour */
    Digest digest;
};

/* Of its own, or its sky's. */
bool has_backdrop(const RtFrame *frame);

/* Its plate: the pixels that a frame of this size has behind it, or just one for a colour. They
 * must not be changed. */
RtImage *backdrop_plate(const RtBackdrop *backdrop, int width, int height, int threads,
                        RtError *error);

/* A picture of the part of a plate from (x, y) on, with exact colours. */
RtImage *plate_picture(const RtImage *plate, int x, int y, int width, int height, RtError *error);

static inline const RtPixel *plate_pixel(const RtImage *plate, int x, int y) {
    return &plate->pixels[image_area(plate) > 1 ? image_index(plate, x, y) : 0];
}
