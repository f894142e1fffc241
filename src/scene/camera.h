/* Where a camera stands and what it takes in, once the picture's shape is known. */
#pragma once

#include "rtlua/camera.h"

/* A camera as it stands for a picture of one shape. */
typedef struct {
    RtVec3 position, target;
    RtVec3 right, up, forward;      /* unit */
    double half_width, half_height; /* of the picture, one unit ahead */
    double focus_distance;
} Lens;

/* For a camera that has passed rt_camera_check. */
Lens camera_lens(const RtCamera *camera, double aspect_ratio);
