/* An estimate of how many shapes a ray has to try, however good the BVH is. Instances multiply it,
 * so a short script can pile up more than a ray would get through in a day. */
#pragma once

#include "compile/geometry.h"

/* Sets the overlap of a sealed geometry from its BvhItems. False if that is above RT_MAX_OVERLAP.
 */
bool overlap_estimate(Geometry *geometry, const List *items, RtError *error);
