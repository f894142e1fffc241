/* From an outline to pixels. */
#pragma once

#include "image/image.h"
#include "outline/plane.h"
#include "rtlua/outline.h"

/* For a picture, in whose pixels the outline's origin is at `origin`, and its unit is `scale` long.
 * The image is the part of it from (*x, *y) on that the outline reaches, and alpha is the share of
 * a pixel that is filled. */
RtImage *outline_rasterize(const RtOutline *outline, RtVec3 color, Point origin, double scale,
                           int *x, int *y, RtError *error);
