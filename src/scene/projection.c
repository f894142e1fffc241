/* Where a camera puts a point in its picture. It undoes kernel/camera.h, for a pinhole. */
#include "math/angle.h"
#include "rtlua/image.h"
#include "scene/camera.h"
#include "scene/check.h"

static bool matrices_for(const RtCamera *camera, int width, int height, RtMatrices *matrices,
                         RtError *error) {
    if (!rt_camera_check(camera, error) || !rt_image_check_size(width, height, error)) return false;
    Lens lens = camera_lens(camera, width, height);
    *matrices = (RtMatrices){{{width / (2 * lens.half_width), 0, lens.center[0]},
                              {0, height / (2 * lens.half_height), lens.center[1]},
                              {0, 0, 1}},
                             {[3] = {0, 0, 0, 1}}};
    const RtVec3 axes[] = {lens.right, rt_scale(lens.up, -1), lens.forward};
    for (int row = 0; row < 3; row++) {
        const double entries[] = {axes[row].x, axes[row].y, axes[row].z,
                                  -rt_dot(axes[row], lens.position)};
        for (int i = 0; i < 4; i++)
            matrices->world_to_camera[row][i] = entries[i] + 0; /* never -0 */
    }
    return true;
}

bool rt_camera_matrices(const RtCamera *camera, int width, int height, RtMatrices *matrices,
                        RtError *error) {
    if (camera->view == RT_VIEW_PANORAMA)
        return FAIL(error, "a panorama has no matrix: use :project");
    return matrices_for(camera, width, height, matrices, error);
}

static void resolve_k(RtCamera *camera, const Lens *lens, int width, int height) {
    if (camera->view != RT_VIEW_ORTHO) camera->view = RT_VIEW_VFOV;
    camera->span = 2 * atan(lens->half_height) / radians(1);
    camera->shift[0] = (width / 2.0 - camera->k.cx) / height;
    camera->shift[1] = (camera->k.cy - height / 2.0) / height;
    camera->pixel_aspect = camera->k.fy / camera->k.fx;
    camera->k = (RtIntrinsics){0};
}

RtCamera rt_camera_placed(const RtCamera *camera, int width, int height) {
    Lens lens = camera_lens(camera, width, height);
    RtCamera placed = *camera;
    placed.subject = (RtBounds){.radius = 0};
    placed.outline = (RtSilhouette){0};
    placed.lookfrom = lens.position;
    placed.focus_dist = lens.focus_distance;
    placed.lookat = lens.target;
    if (camera_has_k(camera)) resolve_k(&placed, &lens, width, height);
    if (camera->view == RT_VIEW_ORTHO) placed.span = 2 * lens.half_height;
    return placed;
}

static double row_times(const double row[4], RtVec3 point) {
    return rt_dot(rt_vec3(row[0], row[1], row[2]), point) + row[3];
}

bool rt_camera_project(const RtCamera *camera, RtVec3 point, int width, int height, RtVec3 *place,
                       RtError *error) {
    RtMatrices m;
    if (!check_finite("point", point, error) || !matrices_for(camera, width, height, &m, error))
        return false;
    RtVec3 seen = {row_times(m.world_to_camera[0], point), row_times(m.world_to_camera[1], point),
                   row_times(m.world_to_camera[2], point)};
    double shrink = camera->view == RT_VIEW_ORTHO ? 1 : seen.z;
    *place = rt_vec3(m.k[0][0] * seen.x / shrink + m.k[0][2],
                     m.k[1][1] * seen.y / shrink + m.k[1][2], seen.z);
    if (camera->view == RT_VIEW_PANORAMA)
        *place =
            rt_vec3(width * (0.5 + atan2(seen.x, seen.z) / (2 * M_PI)),
                    height * (0.5 + atan2(seen.y, hypot(seen.x, seen.z)) / M_PI), rt_length(seen));
    return true;
}
