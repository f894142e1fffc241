/* The shapes that a few numbers describe. */
#include "scene/check.h"
#include "scene/shape.h"
#include <string.h>

RtShape *rt_sphere(RtVec3 center, double radius, RtMaterial *material, RtError *error) {
    if (!check_finite("center", center, error) || !check_finite("radius", rt_splat(radius), error))
        return NULL;
    Sphere *sphere = shape_new(sizeof *sphere, FORM_SPHERE, "sphere", material, error);
    if (!sphere) return NULL;
    sphere->center = center;
    sphere->radius = radius;
    sphere->base.primitives = radius != 0;
    sphere->base.digest = DIGEST_NUMBERS(sphere->base.digest, center.x, center.y, center.z, radius);
    return &sphere->base;
}

static RtShape *patch_new(const RtVec3 corners[4], RtMaterial *material, RtError *error) {
    Patch *patch = shape_new(sizeof *patch, FORM_PATCH, "patch", material, error);
    if (!patch) return NULL;
    memcpy(patch->corners, corners, sizeof patch->corners);
    RtVec3 across = rt_cross(rt_sub(corners[1], corners[0]), rt_sub(corners[3], corners[0]));
    patch->base.primitives = !rt_equal(across, rt_splat(0));
    patch->base.contents |= HAS_STRAY_FACES;
    patch->base.digest = digest_bytes(patch->base.digest, corners, sizeof patch->corners);
    return &patch->base;
}

RtShape *rt_quad(RtVec3 corner, RtVec3 u, RtVec3 v, RtMaterial *material, RtError *error) {
    if (!check_finite("corner", corner, error) || !check_finite("u", u, error) ||
        !check_finite("v", v, error))
        return NULL;
    return patch_new(
        (RtVec3[]){corner, rt_add(corner, u), rt_add(rt_add(corner, u), v), rt_add(corner, v)},
        material, error);
}

RtShape *rt_triangle(RtVec3 a, RtVec3 b, RtVec3 c, RtMaterial *material, RtError *error) {
    if (!check_finite("a", a, error) || !check_finite("b", b, error) ||
        !check_finite("c", c, error))
        return NULL;
    return patch_new((RtVec3[]){a, b, b, c}, material, error);
}

static RtShape *solid_new(Solid solid, const char *name, Transform transform, RtMaterial *material,
                          RtError *error) {
    SolidShape *shape = shape_new(sizeof *shape, FORM_SOLID, name, material, error);
    if (!shape) return NULL;
    shape->solid = solid;
    shape->transform = transform;
    shape->base.primitives = transform_stretch(&transform) != 0;
    shape->base.contents |= solid == SOLID_PLANE  ? HAS_PLANE
                            : solid == SOLID_DISK ? HAS_STRAY_FACES
                                                  : 0;
    shape->base.digest = digest_bytes(shape->base.digest, &transform, sizeof transform);
    return &shape->base;
}

RtShape *rt_box(RtVec3 low, RtVec3 high, RtMaterial *material, RtError *error) {
    if (!check_finite("low", low, error) || !check_finite("high", high, error)) return NULL;
    RtVec3 corner = rt_min(low, high), size = rt_abs(rt_sub(high, low));
    Transform sides = transform_scaling(size);
    if (size.x == 0) return rt_quad(corner, sides.y, sides.z, material, error);
    if (size.y == 0) return rt_quad(corner, sides.z, sides.x, material, error);
    if (size.z == 0) return rt_quad(corner, sides.x, sides.y, material, error);
    Transform transform = transform_scaling(rt_mul(size, rt_vec3(0.5, 1, 0.5)));
    transform.offset = rt_lerp(low, high, 0.5);
    transform.offset.y = fmax(low.y, high.y);
    return solid_new(SOLID_BOX, "box", transform, material, error);
}

/* For a shape that is round about `axis`, and has its inner origin at `top`. */
static Transform lathe(RtVec3 top, RtVec3 axis, double radius) {
    Transform turn = transform_alignment(axis);
    return (Transform){rt_scale(turn.x, radius), axis, rt_scale(turn.z, radius), top};
}

RtShape *rt_plane(RtVec3 point, RtVec3 normal, RtMaterial *material, RtError *error) {
    if (!check_finite("point", point, error) || !check_direction("normal", normal, error))
        return NULL;
    return solid_new(SOLID_PLANE, "plane", lathe(point, rt_unit(normal), 1), material, error);
}

RtShape *rt_disk(RtVec3 center, RtVec3 normal, double radius, RtMaterial *material,
                 RtError *error) {
    if (!check_finite("center", center, error) || !check_direction("normal", normal, error) ||
        !check_size("radius", radius, error))
        return NULL;
    /* Its x is level, so that a picture on it stands upright. */
    RtVec3 y = rt_unit(normal), level = rt_vec3(y.z, 0, -y.x),
           x = rt_length(level) > 1e-9 ? rt_unit(level) : rt_vec3(1, 0, 0);
    Transform transform = {rt_scale(x, radius), rt_scale(y, radius),
                           rt_scale(rt_cross(x, y), radius), center};
    return solid_new(SOLID_DISK, "disk", transform, material, error);
}

RtShape *rt_cylinder(RtVec3 a, RtVec3 b, double radius, RtMaterial *material, RtError *error) {
    if (!check_finite("a", a, error) || !check_finite("b", b, error) ||
        !check_size("radius", radius, error))
        return NULL;
    return solid_new(SOLID_CYLINDER, "cylinder", lathe(b, rt_sub(b, a), radius), material, error);
}

RtShape *rt_cone(RtVec3 base, RtVec3 tip, double radius, RtMaterial *material, RtError *error) {
    if (!check_finite("base", base, error) || !check_finite("tip", tip, error) ||
        !check_size("radius", radius, error))
        return NULL;
    return solid_new(SOLID_CONE, "cone", lathe(tip, rt_sub(tip, base), radius), material, error);
}

RtShape *rt_frustum(RtVec3 base, RtVec3 tip, double radius, double tip_radius, RtMaterial *material,
                    RtError *error) {
    if (tip_radius == 0) return rt_cone(base, tip, radius, material, error);
    if (!check_finite("base", base, error) || !check_finite("tip", tip, error) ||
        !check_size("radius", radius, error) || !check_size("tip_radius", tip_radius, error))
        return NULL;
    bool widens = tip_radius > radius;
    Transform t = lathe(tip, rt_sub(tip, base), fmax(radius, tip_radius));
    if (widens) t = (Transform){t.x, rt_scale(t.y, -1), rt_scale(t.z, -1), base};
    RtShape *shape = solid_new(widens ? SOLID_FUNNEL : SOLID_CONE, "frustum", t, material, error);
    if (!shape) return NULL;
    ((SolidShape *)shape)->top = (float)(fmin(radius, tip_radius) / fmax(radius, tip_radius));
    shape->digest = DIGEST_NUMBERS(shape->digest, radius, tip_radius);
    return shape;
}
