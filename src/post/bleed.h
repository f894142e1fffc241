/* Takes the edges out of a transparent image, because a filter would ring at them. */
#pragma once

#include "image/image.h"

/* A copy whose colours are divided by the alpha of `coverage`, and carried some way into the pixels
 * where that is 0. Its own alpha means nothing. */
RtImage *bled_outward(const RtImage *image, const RtImage *coverage, RtError *error);
