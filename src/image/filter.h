/* Separable filters, for premultiplied images. They mirror the image at its edges, so an even one
 * stays even, and the mean of any stays what it was. Each returns a new image, with the exact layer
 * filtered too. */
#pragma once

#include "image/image.h"

/* By a tent that is two of the larger pixels wide. It has no negative lobes, which would ring
 * around a lamp in linear light. */
RtImage *filter_to_size(const RtImage *image, int width, int height, int threads, RtError *error);

/* By a Gaussian with this standard deviation, in pixels. */
RtImage *filter_blur(const RtImage *image, double deviation, int threads, RtError *error);
