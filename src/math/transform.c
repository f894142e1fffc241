#include "math/transform.h"
#include "math/angle.h"

Transform transform_identity(void) { return transform_scaling(rt_splat(1)); }

Transform transform_translation(RtVec3 offset) {
    Transform t = transform_identity();
    t.offset = offset;
    return t;
}

Transform transform_scaling(RtVec3 factor) {
    return (Transform){.x = {factor.x, 0, 0}, .y = {0, factor.y, 0}, .z = {0, 0, factor.z}};
}

static Transform turning(RtVec3 axis, double cosine, double sine) {
    return (Transform){.x = rt_turn(rt_vec3(1, 0, 0), axis, cosine, sine),
                       .y = rt_turn(rt_vec3(0, 1, 0), axis, cosine, sine),
                       .z = rt_turn(rt_vec3(0, 0, 1), axis, cosine, sine)};
}

Transform transform_rotation(RtVec3 axis, double degrees) {
    double angle = radians(fmod(degrees, 360));
    if (fmod(degrees, 90) == 0) return turning(rt_unit(axis), round(cos(angle)), round(sin(angle)));
    return turning(rt_unit(axis), cos(angle), sin(angle));
}

Transform transform_alignment(RtVec3 direction) {
    RtVec3 to = rt_unit(direction), axis = rt_vec3(to.z, 0, -to.x);
    double sine = rt_length(axis);
    return turning(sine > 0 ? rt_unit(axis) : rt_vec3(1, 0, 0), to.y, sine);
}

Transform transform_compose(const Transform *outer, const Transform *inner) {
    return (Transform){transform_direction(outer, inner->x), transform_direction(outer, inner->y),
                       transform_direction(outer, inner->z), transform_point(outer, inner->offset)};
}

static double determinant(const Transform *t) { return rt_dot(t->x, rt_cross(t->y, t->z)); }

Transform transform_inverse(const Transform *t) {
    RtVec3 volume = rt_splat(determinant(t));
    RtVec3 x = rt_div(rt_cross(t->y, t->z), volume), y = rt_div(rt_cross(t->z, t->x), volume),
           z = rt_div(rt_cross(t->x, t->y), volume);
    Transform inverse = {.x = {x.x, y.x, z.x}, .y = {x.y, y.y, z.y}, .z = {x.z, y.z, z.z}};
    inverse.offset = rt_scale(transform_direction(&inverse, t->offset), -1);
    return inverse;
}

double transform_stretch(const Transform *t) { return cbrt(determinant(t)); }

bool transform_is_even(const Transform *t) {
    double square = rt_dot(t->x, t->x);
    double unevenness = fabs(rt_dot(t->y, t->y) - square) + fabs(rt_dot(t->z, t->z) - square) +
                        fabs(rt_dot(t->x, t->y)) + fabs(rt_dot(t->y, t->z)) +
                        fabs(rt_dot(t->z, t->x));
    return unevenness <= 2e-6 * square;
}
