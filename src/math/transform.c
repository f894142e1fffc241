#include "math/transform.h"
#include "math/angle.h"

Transform transform_identity(void) { return transform_scaling(1); }

Transform transform_translation(RtVec3 offset) {
    Transform t = transform_identity();
    t.offset = offset;
    return t;
}

Transform transform_scaling(double factor) {
    return (Transform){.x = {factor, 0, 0}, .y = {0, factor, 0}, .z = {0, 0, factor}};
}

/* Rodrigues' formula. */
static RtVec3 turned(RtVec3 v, RtVec3 axis, double angle) {
    RtVec3 along = rt_scale(axis, rt_dot(axis, v));
    RtVec3 across = rt_sub(v, along), ahead = rt_cross(axis, v);
    return rt_add(along, rt_add(rt_scale(across, cos(angle)), rt_scale(ahead, sin(angle))));
}

Transform transform_rotation(RtVec3 axis, double degrees) {
    RtVec3 unit = rt_unit(axis);
    double angle = radians(fmod(degrees, 360));
    return (Transform){.x = turned(rt_vec3(1, 0, 0), unit, angle),
                       .y = turned(rt_vec3(0, 1, 0), unit, angle),
                       .z = turned(rt_vec3(0, 0, 1), unit, angle)};
}

Transform transform_compose(const Transform *outer, const Transform *inner) {
    return (Transform){transform_direction(outer, inner->x), transform_direction(outer, inner->y),
                       transform_direction(outer, inner->z), transform_point(outer, inner->offset)};
}
