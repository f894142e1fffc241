/* Finds the small, bright parts of a sky that are to shoot photons. */
#pragma once

#include "kernel/flat/caustics.h"
#include "kernel/flat/sky.h"

/* The brightest come first. It sorts the `draws`. */
SkySuns sky_suns_find(const FlatSky *sky, SkyDraw draws[SKY_DRAWS], float least_radiance);
