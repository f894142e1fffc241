/* Without a margin, a subject is fitted by its bounds. With one, it is fitted by its outline: its
 * support function, from its centre, over two half circles of directions. They run from the
 * camera's right to its left and from its top to its bottom, by way of the side that faces it, so
 * they hold the normals of any view's four sides. */
#include "scene/framing.h"
#include "math/angle.h"
#include "scene/check.h"
#include <string.h>

/* Bounds take up at most this share of the picture's width or height. */
#define BOUNDS_FILL 0.92

#define OUTLINE_STEP (M_PI / RT_OUTLINE_STEPS)

/* One set of bounds gives the reach at `step`, and a quarter turn to either side of that. */
static bool measure_step(double *reach, RtShape *shape, RtVec3 center, RtVec3 side, RtVec3 forward,
                         int step, RtError *error) {
    double angle = step * OUTLINE_STEP;
    RtVec3 first = rt_sub(rt_scale(side, cos(angle)), rt_scale(forward, sin(angle))),
           third = rt_cross(forward, side), second = rt_cross(third, first);
    const RtVec3 rows[] = {first, second, third};
    double matrix[3][4];
    for (int i = 0; i < 3; i++)
        memcpy(matrix[i], (double[]){rows[i].x, rows[i].y, rows[i].z, -rt_dot(rows[i], center)},
               sizeof matrix[i]);
    RtShape *turned = rt_shape_transform(shape, (const double *)matrix, error);
    if (!turned) return false;
    RtBounds bounds = rt_shape_bounds(turned);
    rt_shape_release(turned);
    reach[step] = bounds.high.x;
    reach[step + RT_OUTLINE_STEPS / 2] = bounds.high.y;
    if (step == 0) reach[RT_OUTLINE_STEPS] = -bounds.low.x;
    return true;
}

bool rt_camera_frame(RtCamera *camera, RtShape *shape, double margin, RtError *error) {
    if (!(margin >= 0 && margin < 0.5))
        return FAIL(error, "'margin' must be at least 0 and below 0.5, not %g", margin);
    camera->subject = rt_shape_bounds(shape);
    if (camera->subject.radius == 0) return FAIL(error, "there is nothing to frame");
    if (!rt_camera_check(camera, error)) return false;
    Lens lens = camera_axes(camera);
    RtSilhouette outline = {.is_measured = true, .margin = margin};
    for (int axis = 0; axis < 2; axis++)
        for (int step = 0; step < RT_OUTLINE_STEPS / 2; step++)
            if (!measure_step(outline.reach[axis], shape, rt_bounds_center(&camera->subject),
                              axis ? lens.up : lens.right, lens.forward, step, error))
                return false;
    camera->outline = outline;
    return true;
}

/* A direction between two steps is a sum of theirs, and the same sum bounds its reach. */
static double reach_at(const double *reach, double angle) {
    int step = (int)fmin(angle / OUTLINE_STEP, RT_OUTLINE_STEPS - 1);
    double past = angle - step * OUTLINE_STEP;
    return (reach[step] * sin(OUTLINE_STEP - past) + reach[step + 1] * sin(past)) /
           sin(OUTLINE_STEP);
}

/* Two planes that touch the subject on either side, where they pass its centre. */
typedef struct {
    double middle, half_gap;
} Wedge;

static Wedge wedge_around(const double *reach, double slope) {
    double angle = atan(slope), high = reach_at(reach, angle) / cos(angle),
           low = -reach_at(reach, M_PI - angle) / cos(angle);
    return (Wedge){(high + low) / 2, (high - low) / 2};
}

/* The narrower wedge whose tip is so far away. Seen from there, the subject is in the middle. */
static Wedge wedge_from(const double *reach, double distance, double widest) {
    double low = 0, high = widest;
    for (int i = 0; i < 40; i++) {
        double slope = (low + high) / 2;
        *(wedge_around(reach, slope).half_gap > slope * distance ? &low : &high) = slope;
    }
    return wedge_around(reach, high);
}

/* The share of the picture's width, for axis 0, or of its height that the subject may take. */
static double fill_of(const RtCamera *camera, int axis, double aspect_ratio) {
    if (!camera->outline.is_measured) return BOUNDS_FILL;
    return 1 - 2 * camera->outline.margin * fmin(axis ? aspect_ratio : 1 / aspect_ratio, 1);
}

/* The subject lies in both its sphere and its box, so it fits from where either of them does. */
static double distance_to_bounds(const RtBounds *subject, const Lens *lens, double across,
                                 double up) {
    double for_box = 0;
    RtVec3 half = rt_scale(rt_sub(subject->high, subject->low), 0.5);
    for (int i = 0; i < 8; i++) {
        RtVec3 corner = rt_mul(half, rt_vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        double ahead =
            fmax(fabs(rt_dot(corner, lens->right)) / across, fabs(rt_dot(corner, lens->up)) / up);
        for_box = fmax(for_box, ahead - rt_dot(corner, lens->forward));
    }
    return fmin(for_box, subject->radius / sin(atan(fmin(across, up))));
}

static double distance_to_fit(const RtCamera *camera, const Lens *lens, const double slopes[2]) {
    const RtSilhouette *outline = &camera->outline;
    if (camera->view > RT_VIEW_FOV) return 4 * camera->subject.radius;
    if (!outline->is_measured)
        return distance_to_bounds(&camera->subject, lens, slopes[0], slopes[1]);
    double distance = 1e-3 * camera->subject.radius;
    for (int axis = 0; axis < 2; axis++)
        distance = fmax(distance,
                        wedge_around(outline->reach[axis], slopes[axis]).half_gap / slopes[axis]);
    return distance;
}

static double half_size(const RtCamera *camera, const Lens *lens, int axis) {
    const RtBounds *subject = &camera->subject;
    if (camera->outline.is_measured) return wedge_around(camera->outline.reach[axis], 0).half_gap;
    RtVec3 half = rt_scale(rt_sub(subject->high, subject->low), 0.5);
    return fmin(rt_dot(half, rt_abs(axis ? lens->up : lens->right)), subject->radius);
}

double height_to_fit(const RtCamera *camera, const Lens *lens, double aspect_ratio) {
    return fmax(half_size(camera, lens, 0) / aspect_ratio / fill_of(camera, 0, aspect_ratio),
                half_size(camera, lens, 1) / fill_of(camera, 1, aspect_ratio));
}

void place_to_fit(Lens *lens, const RtCamera *camera, double aspect_ratio) {
    const double slopes[] = {fill_of(camera, 0, aspect_ratio) * lens->half_width,
                             fill_of(camera, 1, aspect_ratio) * lens->half_height};
    double distance = distance_to_fit(camera, lens, slopes);
    lens->target = rt_bounds_center(&camera->subject);
    for (int axis = 0; camera->outline.is_measured && axis < 2; axis++) {
        Wedge wedge = wedge_from(camera->outline.reach[axis], distance,
                                 camera->view > RT_VIEW_FOV ? 0 : slopes[axis]);
        lens->target = rt_add(lens->target, rt_scale(axis ? lens->up : lens->right, wedge.middle));
    }
    lens->position = rt_sub(lens->target, rt_scale(lens->forward, distance));
}
