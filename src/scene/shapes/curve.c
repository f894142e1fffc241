/* Curves and tubes: from the points that the user gave to the joints between straight segments. */
#include "base/list.h"
#include "math/spline.h"
#include "scene/shapes/balls.h"
#include <stdlib.h>

/* A smooth curve turns by about so many radians at each of its joints. */
#define SMOOTH_TURN 0.07
enum { MOST_PIECES = 24 };

typedef struct {
    RtVec3 center, color;
    double radius;
} Knot;

typedef struct {
    Knot *knots;
    size_t count;
    bool is_ring, has_colors;
} Path;

/* A ring may miss its start by a rounding, as one made with sines does. */
static bool is_same_place(const Knot *a, const Knot *b) {
    RtVec3 step = rt_sub(a->center, b->center);
    return rt_largest(rt_abs(step)) <= 1e-6 * fmax(a->radius, b->radius);
}

/* Of points in one place, the largest stands for all. */
static void gather_knots(Path *path, const RtBalls *balls) {
    for (size_t i = 0; i < balls->count; i++) {
        Knot knot = {balls->centers[i], balls->colors ? balls->colors[i] : rt_splat(1),
                     balls_radius(balls, i)};
        Knot *next = &path->knots[path->count];
        if (path->count == 0 || !is_same_place(next - 1, &knot))
            path->knots[path->count++] = knot;
        else if (knot.radius > next[-1].radius)
            next[-1] = knot;
    }
    Knot *last = &path->knots[path->count - 1];
    path->is_ring =
        path->count > 3 && is_same_place(path->knots, last) && path->knots->radius == last->radius;
    if (path->is_ring) last->center = path->knots->center;
}

/* A knot's Bezier control point on the side of its neighbour `toward`. */
static RtVec3 control_of(const Path *path, size_t at, size_t toward) {
    size_t last = path->count - 1;
    RtVec3 here = path->knots[at].center, next = path->knots[toward].center;
    if (!path->is_ring && (at == 0 || at == last)) return rt_lerp(here, next, 1.0 / 3);
    size_t before = (at ? at : last) - 1, after = (at < last ? at : 0) + 1;
    return rt_add(here,
                  spline_handle(path->knots[toward > at ? before : after].center, here, next));
}

static bool add_joint(List *joints, const Path *path, Knot knot, RtError *error) {
    CurveJoint joint = {knot.center, knot.radius, path->has_colors ? tint_of(knot.color) : 0, 0};
    return list_add(joints, &joint, sizeof joint, error);
}

/* The joints between a knot and the next, on the cubic Bezier curve that the spline is there. */
static bool add_bend(List *joints, const Path *path, size_t from, RtError *error) {
    const Knot *a = &path->knots[from], *b = a + 1;
    RtVec3 controls[] = {a->center, control_of(path, from, from + 1),
                         control_of(path, from + 1, from), b->center};
    int pieces = (int)fmin(ceil(bezier_turn(controls) / SMOOTH_TURN), MOST_PIECES);
    for (int i = 1; i < pieces; i++) {
        double t = (double)i / pieces;
        Knot knot = {bezier_at(controls, t), rt_lerp(a->color, b->color, t),
                     a->radius + t * (b->radius - a->radius)};
        if (!add_joint(joints, path, knot, error)) return false;
    }
    return true;
}

/* A lone point is a segment without length. */
static bool list_joints(List *joints, const Path *path, bool smooth, RtError *error) {
    for (size_t i = 0; i < path->count; i++) {
        if (!add_joint(joints, path, path->knots[i], error) ||
            (smooth && i + 1 < path->count && !add_bend(joints, path, i, error)))
            return false;
        if (joints->count > RT_MAX_BALLS)
            return FAIL(error, "the smooth curve has too many pieces: the limit is %d",
                        RT_MAX_BALLS);
    }
    return path->count > 1 || add_joint(joints, path, *path->knots, error);
}

static bool has_body(const Path *path, bool has_flat_ends) {
    for (size_t i = 0; i < path->count; i++)
        if (path->knots[i].radius > 0) return path->count > 1 || !has_flat_ends;
    return false;
}

static void fill(Curve *curve, const List *joints, bool is_ring, bool has_flat_ends) {
    RtShape *shape = &curve->compound.base;
    size_t size = joints->count * sizeof(CurveJoint);
    if (size == 0) return;
    __builtin_memcpy(curve->joints, joints->items, size);
    curve->is_ring = is_ring;
    curve->has_flat_ends = has_flat_ends && !is_ring;
    shape->primitives = joints->count - 1;
    shape->digest = digest_bytes(shape->digest, curve->joints, size);
}

static RtShape *curve_new(const RtBalls *balls, bool smooth, bool is_tube, RtMaterial *material,
                          RtError *error) {
    if (!balls_check(balls, "points", error)) return NULL;
    Path path = {.knots = allocate(balls->count, sizeof(Knot), error), .has_colors = balls->colors};
    if (!path.knots) return NULL;
    if (balls->count) gather_knots(&path, balls);
    List joints = {0};
    Curve *curve = NULL;
    if (!has_body(&path, is_tube) || list_joints(&joints, &path, smooth, error))
        curve = shape_new_tinted(sizeof *curve + joints.count * sizeof(CurveJoint), FORM_CURVE,
                                 is_tube ? "tube" : "curve", material, balls->colors, error);
    if (curve) fill(curve, &joints, path.is_ring, is_tube);
    free(joints.items);
    free(path.knots);
    return (RtShape *)curve;
}

/* Where points lie closer than the radius, the next balls reach through a flat end too. A segment
 * that turns aside is left whole, or the plane would slice it lengthwise. */
size_t curve_cut_by_end(const Curve *curve, bool is_last) {
    size_t segments = curve->has_flat_ends ? curve->compound.base.primitives : 0, count = 0;
    RtVec3 inward = {0, 0, 0};
    for (double run = 0; count < segments && run < curve->joints->radius; count++) {
        const CurveJoint *joint = &curve->joints[is_last ? segments - 1 - count : count];
        RtVec3 step = rt_sub(joint[1].center, joint[0].center);
        if (count == 0) inward = rt_unit(step);
        if (rt_dot(rt_unit(step), inward) < 0.5) break;
        run += rt_length(step);
    }
    return count;
}

RtShape *rt_curve(const RtBalls *balls, bool smooth, RtMaterial *material, RtError *error) {
    return curve_new(balls, smooth, false, material, error);
}

RtShape *rt_tube(const RtVec3 *points, size_t count, double radius, RtMaterial *material,
                 RtError *error) {
    if (count >= 2)
        return curve_new(&(RtBalls){count, points, .radius = radius}, false, true, material, error);
    error_set(error, "'points' must list 2 or more points, not %zu", count);
    return NULL;
}
