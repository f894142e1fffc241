/* Where a camera stands and what it takes in, once the picture's shape is known. */
#pragma once

#include "rtlua/camera.h"

/* A camera as it stands for a picture of one shape. */
typedef struct {
    RtVec3 position, target;
    RtVec3 right, up, forward;      /* unit */
    double half_width, half_height; /* of the picture, one unit ahead */
    double center[2];               /* where its axis meets the picture, in pixels */
    double focus_distance;
} Lens;

/* For a camera that has passed rt_camera_check. */
Lens camera_lens(const RtCamera *camera, int width, int height);

/* Only `right`, `up` and `forward`, which are the same for any picture. */
Lens camera_axes(const RtCamera *camera);

static inline bool camera_has_k(const RtCamera *camera) {
    return camera->k.fx != 0 || camera->k.fy != 0 || camera->k.cx != 0 || camera->k.cy != 0;
}
