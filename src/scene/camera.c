#include "scene/camera.h"
#include "math/angle.h"
#include "scene/check.h"
#include "scene/framing.h"

static const RtVec3 DEFAULT_UP = {0, 1, 0};

/* Farther out, floats no longer tell a large picture's pixels apart. */
enum { MOST_SHIFT = 100 };

RtCamera rt_camera_default(void) {
    return (RtCamera){.lookat = {0, 0, -1}, .vup = DEFAULT_UP, .span = 90};
}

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
    if (camera_has_k(camera) && (unsigned)camera->view <= RT_VIEW_ORTHO) return true;
    if (camera->view == RT_VIEW_ORTHO)
        return (isfinite(span) && span > 0) || (span == 0 && has_subject(camera)) ||
               FAIL(error, "'ortho' must be the view's height, above 0, not %g", span);
    if ((unsigned)camera->view > RT_VIEW_FOV) return FAIL(error, "the camera's 'view' is unknown");
    return (span > 0 && span < 180) ||
           FAIL(error, "'%s' must be above 0 and below 180 degrees, not %g", angles[camera->view],
                span);
}

static bool check_intrinsics(const RtCamera *camera, RtError *error) {
    RtIntrinsics k = camera->k;
    bool is_shifted = camera->shift[0] != 0 || camera->shift[1] != 0;
    if (camera->view == RT_VIEW_PANORAMA && (is_shifted || camera_has_k(camera)))
        return FAIL(error, "a panorama has no lens, so it cannot have 'shift' or 'k'");
    if (!camera_has_k(camera))
        return check_range("shift", camera->shift[0], -MOST_SHIFT, MOST_SHIFT, error) &&
               check_range("shift", camera->shift[1], -MOST_SHIFT, MOST_SHIFT, error) &&
               check_range("pixel_aspect", camera->pixel_aspect, 0, 1e6, error);
    if (!(k.fx > 0 && k.fy > 0 && isfinite(k.fx + k.fy)))
        return FAIL(error, "the focal lengths in 'k' must be above 0, not %g and %g", k.fx, k.fy);
    return (fabs(k.cx) <= 1e6 && fabs(k.cy) <= 1e6) ||
           FAIL(error, "the centre in 'k' must be within a million pixels, not at %g, %g", k.cx,
                k.cy);
}

bool rt_camera_check(const RtCamera *camera, RtError *error) {
    if (!check_aim(camera, error) || !check_view(camera, error) || !check_intrinsics(camera, error))
        return false;
    if (!(camera->defocus_angle >= 0 && camera->defocus_angle < 180))
        return FAIL(error, "'defocus_angle' must be at least 0 and below 180 degrees, not %g",
                    camera->defocus_angle);
    if (!(camera->focus_dist >= 0 && isfinite(camera->focus_dist)))
        return FAIL(error, "'focus_dist' must be above 0, not %g", camera->focus_dist);
    return true;
}

static bool has_angle(const RtCamera *camera) { return camera->view <= RT_VIEW_FOV; }

bool rt_camera_check_move(const RtCamera *camera, const RtCamera *moved, RtError *error) {
    return rt_camera_check(moved, error) &&
           (camera->view == moved->view || (has_angle(camera) && has_angle(moved)) ||
            FAIL(error,
                 "'moved' must have the same kind of view: an angle, 'ortho' or 'panorama'"));
}

Lens camera_axes(const RtCamera *camera) {
    Lens lens = {.forward = forward_of(camera)};
    /* Straight up or down, the picture is the one reached by tilting from -z. */
    lens.right = looks_along_vup(camera) ? rt_vec3(1, 0, 0)
                                         : rt_unit(rt_cross(lens.forward, rt_unit(camera->vup)));
    lens.up = rt_cross(lens.right, lens.forward);
    return lens;
}

static double half_height_of(const RtCamera *camera, const Lens *lens, double aspect_ratio) {
    if (camera->view == RT_VIEW_PANORAMA) return 1;
    if (camera->view == RT_VIEW_ORTHO)
        return camera->span > 0 ? camera->span / 2 : height_to_fit(camera, lens, aspect_ratio);
    bool across = camera->view == RT_VIEW_HFOV || (camera->view == RT_VIEW_FOV && aspect_ratio > 1);
    return tan(radians(camera->span) / 2) / (across ? aspect_ratio : 1);
}

static void set_intrinsics(Lens *lens, const RtCamera *camera, int width, int height) {
    if (camera_has_k(camera)) {
        lens->half_width = width / (2 * camera->k.fx);
        lens->half_height = height / (2 * camera->k.fy);
        lens->center[0] = camera->k.cx;
        lens->center[1] = camera->k.cy;
        return;
    }
    double aspect_ratio =
        (double)width / height * (camera->pixel_aspect > 0 ? camera->pixel_aspect : 1);
    lens->half_height = half_height_of(camera, lens, aspect_ratio);
    lens->half_width = lens->half_height * aspect_ratio;
    lens->center[0] = width / 2.0 - camera->shift[0] * height;
    lens->center[1] = height / 2.0 + camera->shift[1] * height;
}

Lens camera_lens(const RtCamera *camera, int width, int height) {
    Lens lens = camera_axes(camera);
    set_intrinsics(&lens, camera, width, height);
    lens.position = camera->lookfrom;
    lens.target = camera->lookat;
    if (has_subject(camera)) place_to_fit(&lens, camera, (double)width / height);
    lens.focus_distance =
        camera->focus_dist > 0 ? camera->focus_dist : rt_length(rt_sub(lens.target, lens.position));
    return lens;
}
