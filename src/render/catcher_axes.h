/* The axes of a CatcherSky, whose tables serve best for a surface that faces along one. */
#pragma once

#include "rtlua/scene.h"

/* At right angles. The first is the normal of the world's largest flat catcher, and the second is
 * as near as can be to that of the next, as for a wall on a floor. */
void find_catcher_axes(const RtShape *world, float axes[3][3]);
