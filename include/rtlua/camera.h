#pragma once

#include "rtlua/error.h"
#include "rtlua/vec3.h"

/* The side of the picture that the field of view spans. */
typedef enum { RT_FOV_VERTICAL, RT_FOV_HORIZONTAL, RT_FOV_LONGER_SIDE } RtFovAxis;

typedef struct {
    RtVec3 lookfrom, lookat, vup;
    RtFovAxis fov_axis;
    double fov;
    double defocus_angle; /* what the lens spans, seen from a point in focus; 0 is a pinhole */
    double focus_dist;    /* 0 focuses on `lookat` */
} RtCamera;

/* At the origin, looking along -z, with a vertical field of view of 90 degrees. */
RtCamera rt_camera_default(void);

/* False for a camera that cannot take a picture. */
bool rt_camera_check(const RtCamera *camera, RtError *error);
