/* What curves and points share: they are given as balls. */
#pragma once

#include "math/floats.h"
#include "scene/shape.h"

typedef struct {
    RtVec3 center;
    double radius;
} Ball;

/* These two are for a curve or a cloud that is not empty. */
static inline size_t count_balls(const RtShape *shape) {
    return shape->primitives + (shape->form == FORM_CURVE);
}

static inline Ball ball_at(const RtShape *shape, size_t i) {
    if (shape->form == FORM_CURVE) {
        const CurveJoint *joint = &((const Curve *)shape)->joints[i];
        return (Ball){joint->center, joint->radius};
    }
    const Cloud *cloud = (const Cloud *)shape;
    return (Ball){rt_add(cloud->origin, rt_scale(read_floats(cloud->dots[i].center), cloud->unit)),
                  (double)cloud->dots[i].radius * cloud->unit};
}

/* The segments that one of its ends cuts flat, counted from there. */
size_t curve_cut_by_end(const Curve *curve, bool is_last);

bool balls_check(const RtBalls *balls, const char *field, RtError *error);

static inline double balls_radius(const RtBalls *balls, size_t i) {
    return balls->radii ? balls->radii[i] : balls->radius;
}

static inline Tint balls_tint(const RtBalls *balls, size_t i) {
    return balls->colors ? tint_of(balls->colors[i]) : 0;
}

/* As shape_new. Colours multiply the material's, which is then white if NULL. */
void *shape_new_tinted(size_t size, Form form, const char *name, RtMaterial *material,
                       bool has_colors, RtError *error);
