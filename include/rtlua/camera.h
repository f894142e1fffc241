#pragma once

#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

/* What a camera's `span` is. */
typedef enum {
    RT_VIEW_VFOV,     /* the angle across the picture's height */
    RT_VIEW_HFOV,     /* across its width */
    RT_VIEW_FOV,      /* across its longer side */
    RT_VIEW_ORTHO,    /* the height of a view with parallel rays; with a subject, 0 fits that */
    RT_VIEW_PANORAMA, /* nothing: the picture spans 360 by 180 degrees */
} RtView;

/* The entries of K, in the pixels of the picture that is taken. */
typedef struct {
    double fx, fy, cx, cy;
} RtIntrinsics;

enum { RT_OUTLINE_STEPS = 24 };

/* What rt_camera_frame has measured of a subject. */
typedef struct {
    bool is_measured;
    double margin;
    double reach[2][RT_OUTLINE_STEPS + 1];
} RtSilhouette;

typedef struct {
    RtVec3 lookfrom, lookat, vup;
    RtView view;
    double span;
    double defocus_angle; /* the lens's width as seen from a point in focus; 0 is a pinhole */
    double focus_dist;    /* 0 focuses on `lookat` */

    /* With a radius above 0, the camera looks at its centre, from far enough to see all of it.
     * `lookfrom` is then the direction from there to the camera, and `lookat` is not read. */
    RtBounds subject;
    RtSilhouette outline;

    double shift[2];     /* of the view, right and up, in heights of the picture */
    double pixel_aspect; /* a pixel's width over its height; 0 counts as 1 */
    RtIntrinsics k;      /* unless it is all zeros, it replaces those two and `span` */
} RtCamera;

/* At the origin, looking along -z, with a vertical field of view of 90 degrees. */
RtCamera rt_camera_default(void);

/* False for a camera that cannot take a picture. */
bool rt_camera_check(const RtCamera *camera, RtError *error);

/* Makes the shape the camera's `subject`, in the middle of the picture and as large as leaves
 * `margin` of the shorter side free on each side. `lookfrom` and `vup` must not change afterwards.
 */
bool rt_camera_frame(RtCamera *camera, RtShape *shape, double margin, RtError *error);

/* False unless one can become the other while the shutter is open. */
bool rt_camera_check_move(const RtCamera *camera, const RtCamera *moved, RtError *error);

/* The same view for a picture of this size, with `subject`, `k` and `focus_dist` resolved. */
RtCamera rt_camera_placed(const RtCamera *camera, int width, int height);

/* Where a point is in a picture of this size. (0, 0) is its top left corner, and z is the depth:
 * along the camera's axis and negative behind it, or for a panorama the distance. */
bool rt_camera_project(const RtCamera *camera, RtVec3 point, int width, int height, RtVec3 *place,
                       RtError *error);

/* By rows, with OpenCV's axes: x right, y down and z ahead. In a view with parallel rays, `k` is
 * for (x, y, 1). A panorama has none. */
typedef struct {
    double k[3][3], world_to_camera[4][4];
} RtMatrices;

bool rt_camera_matrices(const RtCamera *camera, int width, int height, RtMatrices *matrices,
                        RtError *error);

RT_END_API
