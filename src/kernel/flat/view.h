/* How a world is looked at. Lengths are in the space of its top geometry. */
#pragma once

#include "kernel/flat/caustics.h"
#include "kernel/flat/guide.h"
#include "kernel/flat/sky.h"
#include "rtlua/passes.h"
#include <stdbool.h>

typedef enum { PROJECT_PERSPECTIVE, PROJECT_PARALLEL, PROJECT_PANORAMA } Projection;

/* The picture's point (x, y) is (x + corner[0]) * step[0] along `right`, and likewise along `up`:
 * one unit ahead, on the plane that parallel rays leave, or in turns for a panorama. */
typedef struct {
    Projection projection;
    float position[3], right[3], up[3], forward[3];
    float corner[2], step[2];
    float size[2];  /* of the picture, in pixels */
    float aperture; /* the radius of the lens, as a share of the focus distance */
    float focus_distance;
} FlatCamera;

/* While the shutter is open, a camera goes in a straight line and turns about one axis. */
typedef struct {
    bool moves;
    FlatCamera end; /* as the shutter closes, even if it does not move */
    float axis[3], turns;
} CameraMotion;

/* What a picture is of: an RtPass, or one of these. */
typedef unsigned Pass;
enum {
    PASS_GUIDE_NORMAL = RT_PASSES, /* for the denoiser: they look through mirrors and glass */
    PASS_GUIDE_ALBEDO,
    PASS_LIGHT,
};

/* A backdrop: RGBA for each pixel of the frame, or one for all. */
typedef struct {
    const float *pixels; /* NULL if there is none, or the picture is transparent */
    uint32_t width, height;
    float radiance; /* of its white: what the frame's exposure makes 1 */
    bool shows_in_glass;
} FlatPlate;

/* What can change from frame to frame without the world being compiled again. */
typedef struct {
    FlatCamera camera;
    CameraMotion camera_motion;
    FlatSky sky, backdrop; /* the second is for the camera's own rays: the sky without its table, or
                              a plate's mean */
    FlatPlate plate;
    const CatcherSky *catcher_sky; /* only in a world that has catchers */
    uint32_t seed;
    uint32_t max_depth;           /* or 0 for no limit */
    const FlatCaustics *caustics; /* NULL if paths from the camera must find them all */
    const FlatGuide *guide;       /* or NULL */
    float clamp;                  /* or 0 for none */
    bool antialias;
    bool transparent; /* the camera's own rays get no light from the background */
    Pass pass;
    bool is_taken_at_center; /* these two are from an RtPass's RtPassInfo */
    float pass_background;
} FlatView;
