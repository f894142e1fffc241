#pragma once

#include "rtlua/scene.h"

/* The side of the picture that the field of view spans. */
typedef enum { RT_FOV_VERTICAL, RT_FOV_HORIZONTAL, RT_FOV_LONGER_SIDE } RtFovAxis;

typedef struct {
    RtVec3 lookfrom, lookat, vup;
    RtFovAxis fov_axis;
    double fov;
    double defocus_angle; /* what the lens spans, seen from a point in focus; 0 is a pinhole */
    double focus_dist;    /* 0 focuses on `lookat` */

    /* If it has a radius, the camera looks at its centre from as far as fits it in the picture.
     * `lookfrom` is then the direction from there to the camera, and `lookat` is not read. */
    RtBounds subject;
} RtCamera;

/* At the origin, looking along -z, with a vertical field of view of 90 degrees. */
RtCamera rt_camera_default(void);

/* False for a camera that cannot take a picture. */
bool rt_camera_check(const RtCamera *camera, RtError *error);
