#include "scene/camera.h"
#include "math/angle.h"
#include "scene/check.h"

static const RtVec3 DEFAULT_UP = {0, 1, 0};

RtCamera rt_camera_default(void) {
    return (RtCamera){.lookat = {0, 0, -1}, .vup = DEFAULT_UP, .span = 90};
}

/* A framed subject takes up at most this share of the picture's width or height. */
#define FRAME_FILL 0.92

static bool has_subject(const RtCamera *camera) { return camera->subject.radius > 0; }

static RtVec3 forward_of(const RtCamera *camera) {
    return rt_unit(rt_sub(has_subject(camera) ? rt_splat(0) : camera->lookat, camera->lookfrom));
}

static bool looks_along_vup(const RtCamera *camera) {
    return rt_length(rt_cross(forward_of(camera), rt_unit(camera->vup))) < 1e-12;
}

static bool check_aim(const RtCamera *camera, RtError *error) {
    if (!check_finite("lookfrom", camera->lookfrom, error) ||
        !check_finite("lookat", rt_sub(camera->lookat, camera->lookfrom), error) ||
        !check_direction("vup", camera->vup, error))
        return false;
    if (has_subject(camera) && !check_direction("lookfrom", camera->lookfrom, error)) return false;
    if (!has_subject(camera) && rt_equal(camera->lookfrom, camera->lookat))
        return FAIL(
            error,
            "'lookfrom' and 'lookat' are the same point, so there is no direction to look in");
    if (looks_along_vup(camera) && !rt_equal(rt_unit(camera->vup), DEFAULT_UP))
        return FAIL(error, "'vup' is parallel to the line from 'lookfrom' to 'lookat'");
    return true;
}

static bool check_view(const RtCamera *camera, RtError *error) {
    static const char *const angles[] = {"vfov", "hfov", "fov"};
    double span = camera->span;
    if (camera->view == RT_VIEW_PANORAMA)
        return camera->defocus_angle == 0 ||
               FAIL(error, "a panorama has no lens, so it cannot have 'defocus_angle'");
    if (camera->view == RT_VIEW_ORTHO)
        return (isfinite(span) && span > 0) || (span == 0 && has_subject(camera)) ||
               FAIL(error, "'ortho' must be the view's height, above 0, not %g", span);
    if ((unsigned)camera->view > RT_VIEW_FOV) return FAIL(error, "the camera's 'view' is unknown");
    return (span > 0 && span < 180) ||
           FAIL(error, "'%s' must be above 0 and below 180 degrees, not %g", angles[camera->view],
                span);
}

bool rt_camera_check(const RtCamera *camera, RtError *error) {
    if (!check_aim(camera, error) || !check_view(camera, error)) return false;
    if (!(camera->defocus_angle >= 0 && camera->defocus_angle < 180))
        return FAIL(error, "'defocus_angle' must be at least 0 and below 180 degrees, not %g",
                    camera->defocus_angle);
    if (!(camera->focus_dist >= 0 && isfinite(camera->focus_dist)))
        return FAIL(error, "'focus_dist' must be above 0, not %g", camera->focus_dist);
    return true;
}

/* The subject lies in both its sphere and its box, so it fits from where either of them does. */
static double distance_to_fit(const RtBounds *subject, const Lens *lens) {
    double across = FRAME_FILL * lens->half_width, up = FRAME_FILL * lens->half_height, for_box = 0;
    RtVec3 half = rt_scale(rt_sub(subject->high, subject->low), 0.5);
    for (int i = 0; i < 8; i++) {
        RtVec3 corner = rt_mul(half, rt_vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        double ahead =
            fmax(fabs(rt_dot(corner, lens->right)) / across, fabs(rt_dot(corner, lens->up)) / up);
        for_box = fmax(for_box, ahead - rt_dot(corner, lens->forward));
    }
    return fmin(for_box, subject->radius / sin(atan(fmin(across, up))));
}

/* Half the height of the parallel view that just holds the subject. */
static double height_to_fit(const RtBounds *subject, const Lens *lens, double aspect_ratio) {
    RtVec3 half = rt_scale(rt_sub(subject->high, subject->low), 0.5);
    double across = fmin(rt_dot(half, rt_abs(lens->right)), subject->radius);
    double up = fmin(rt_dot(half, rt_abs(lens->up)), subject->radius);
    return fmax(across / aspect_ratio, up) / FRAME_FILL;
}

static double half_height_of(const RtCamera *camera, const Lens *lens, double aspect_ratio) {
    if (camera->view == RT_VIEW_PANORAMA) return 1;
    if (camera->view == RT_VIEW_ORTHO)
        return camera->span > 0 ? camera->span / 2
                                : height_to_fit(&camera->subject, lens, aspect_ratio);
    bool across = camera->view == RT_VIEW_HFOV || (camera->view == RT_VIEW_FOV && aspect_ratio > 1);
    return tan(radians(camera->span) / 2) / (across ? aspect_ratio : 1);
}

Lens camera_lens(const RtCamera *camera, double aspect_ratio) {
    Lens lens = {.position = camera->lookfrom, .forward = forward_of(camera)};
    /* Straight up or down, the picture is the one reached by tilting from -z. */
    lens.right = looks_along_vup(camera) ? rt_vec3(1, 0, 0)
                                         : rt_unit(rt_cross(lens.forward, rt_unit(camera->vup)));
    lens.up = rt_cross(lens.right, lens.forward);
    lens.half_height = half_height_of(camera, &lens, aspect_ratio);
    lens.half_width = lens.half_height * aspect_ratio;
    RtVec3 target = has_subject(camera) ? rt_bounds_center(&camera->subject) : camera->lookat;
    lens.target = target;
    if (has_subject(camera)) {
        double distance = camera->view <= RT_VIEW_FOV ? distance_to_fit(&camera->subject, &lens)
                                                      : 4 * camera->subject.radius;
        lens.position = rt_sub(target, rt_scale(lens.forward, distance));
    }
    lens.focus_distance =
        camera->focus_dist > 0 ? camera->focus_dist : rt_length(rt_sub(target, lens.position));
    return lens;
}
