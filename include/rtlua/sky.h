/* What rays see that hit nothing. Skies are immutable. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

typedef struct RtSky RtSky;

/* Linear in the y of the unit direction. */
RtSky *rt_sky_gradient(RtVec3 bottom, RtVec3 top, RtError *error);
RtSky *rt_sky_plain(RtVec3 background, RtError *error);

/* A formula of the unit direction. Where the formula is negative or NaN, the sky is black. */
RtSky *rt_sky_formula(RtFormula *formula, RtError *error);

RtSky *rt_sky_retain(RtSky *sky);
void rt_sky_release(RtSky *sky);

#define RT_SKY_BOTTOM rt_vec3(1, 1, 1)
#define RT_SKY_TOP rt_vec3(0.5, 0.7, 1)

/* An equirectangular picture whose centre lies along -z. The first copies the image. Negative
 * values count as 0, and infinite ones as the greatest of the rest. */
RtSky *rt_sky_image(const RtImage *image, RtError *error);
RtSky *rt_sky_file(const char *path, RtError *error);

/* An image sky, turned about +y and multiplied by `strength`. It shares the pixels. */
RtSky *rt_sky_adjusted(const RtSky *sky, double degrees, double strength, RtError *error);

/* The same light, but the camera's own rays see a plain colour. */
RtSky *rt_sky_with_backdrop(const RtSky *sky, RtVec3 backdrop, RtError *error);

/* The lamps, such as a sun, join the world of each frame that has this sky. */
RtSky *rt_sky_with_lamps(const RtSky *sky, RtShape *lamps, RtError *error);

/* The memory that its pixels take. */
size_t rt_sky_bytes(const RtSky *sky);

RT_END_API
