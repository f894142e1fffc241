/* Where a camera must stand for its subject to fit the picture. */
#pragma once

#include "scene/camera.h"

/* Half the height of the parallel view that just holds the subject. `lens` has its axes. */
double height_to_fit(const RtCamera *camera, const Lens *lens, double aspect_ratio);

/* Sets the position and the target of a lens that has its axes and its size. */
void place_to_fit(Lens *lens, const RtCamera *camera, double aspect_ratio);
