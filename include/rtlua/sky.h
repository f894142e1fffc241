/* What rays see that hit nothing. Skies are immutable. */
#pragma once

#include "rtlua/scene.h"

/* An equirectangular picture whose centre lies along -z. The first copies the image. Negative
 * values count as 0, and infinite ones as the greatest of the rest. */
RtSky *rt_sky_image(const RtImage *image, RtError *error);
RtSky *rt_sky_file(const char *path, RtError *error);

/* Shares the pixels of one of those, turned about +y and times `strength`. */
RtSky *rt_sky_adjusted(const RtSky *sky, double degrees, double strength, RtError *error);

/* The same light, but the camera's own rays see a plain colour. */
RtSky *rt_sky_with_backdrop(const RtSky *sky, RtVec3 backdrop, RtError *error);

/* The lamps, such as a sun, join the world of each frame that has this sky. */
RtSky *rt_sky_with_lamps(const RtSky *sky, RtShape *lamps, RtError *error);

/* The memory that its pixels take. */
size_t rt_sky_bytes(const RtSky *sky);
