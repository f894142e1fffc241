/* Images whose colours, and all four numbers of whose exact layer, are multiplied by alpha. In that
 * form pixels can be added, so filtering and blending treat an image and its exact layer alike. */
#pragma once

#include "image/rows.h"

/* A copy, without passes or a backdrop. Infinite light becomes very bright. */
RtImage *premultiplied(const RtImage *image, int threads, RtError *error);

/* The way back, in place. */
void straighten(RtImage *image, int threads);

/* Porter and Duff's "over", with the top left pixel of `front` at (x, y). */
bool blend_over(RtImage *image, const RtImage *front, int x, int y, int threads, RtError *error);
