/* Shapes that are made from one other shape. */
#include "scene/check.h"
#include "scene/shape.h"

void *shape_wrap(size_t size, Form form, const char *name, RtShape *inner, RtMaterial *material,
                 RtError *error) {
    Wrapper *wrapper = shape_new(size, form, name, material, error);
    if (!wrapper) return NULL;
    wrapper->inner = rt_shape_retain(inner);
    if (shape_include(&wrapper->base, inner, error)) return wrapper;
    rt_shape_release(&wrapper->base);
    return NULL;
}

/* Transforms in a row become one. */
RtShape *shape_transformed(RtShape *shape, Transform transform, RtError *error) {
    if (shape->form == FORM_TRANSFORMED) {
        transform = transform_compose(&transform, &((const Transformed *)shape)->transform);
        shape = ((const Wrapper *)shape)->inner;
    }
    if (!isnormal(transform_stretch(&transform)) || !rt_finite(transform.offset)) {
        error_set(error, "the shape would be too large or too small to work with");
        return NULL;
    }
    Transformed *result =
        shape_wrap(sizeof *result, FORM_TRANSFORMED, "transformed", shape, NULL, error);
    if (!result) return NULL;
    result->transform = transform;
    shape = &result->wrapper.base;
    shape->digest = digest_bytes(shape->digest, &transform, sizeof transform);
    return shape;
}

RtShape *rt_shape_translate(RtShape *shape, RtVec3 offset, RtError *error) {
    if (!check_finite("offset", offset, error)) return NULL;
    return shape_transformed(shape, transform_translation(offset), error);
}

RtShape *rt_shape_rotate(RtShape *shape, RtVec3 axis, double degrees, RtError *error) {
    if (!check_direction("axis", axis, error) || !check_finite("degrees", rt_splat(degrees), error))
        return NULL;
    return shape_transformed(shape, transform_rotation(axis, degrees), error);
}

RtShape *rt_shape_scale(RtShape *shape, RtVec3 factor, RtError *error) {
    if (!check_finite("factor", factor, error)) return NULL;
    if (factor.x != 0 && factor.y != 0 && factor.z != 0)
        return shape_transformed(shape, transform_scaling(factor), error);
    error_set(error, "'factor' must not be zero on any axis");
    return NULL;
}

RtShape *rt_shape_align(RtShape *shape, RtVec3 direction, RtError *error) {
    if (!check_direction("direction", direction, error)) return NULL;
    return shape_transformed(shape, transform_alignment(direction), error);
}

RtShape *rt_shape_transform(RtShape *shape, const double matrix[12], RtError *error) {
    RtVec3 columns[4];
    for (int i = 0; i < 4; i++) {
        columns[i] = rt_vec3(matrix[i], matrix[4 + i], matrix[8 + i]);
        if (!check_finite("matrix", columns[i], error)) return NULL;
    }
    RtVec3 normal = rt_cross(rt_unit(columns[0]), rt_unit(columns[1]));
    if (fabs(rt_dot(normal, rt_unit(columns[2]))) > 1e-12)
        return shape_transformed(shape, (Transform){columns[0], columns[1], columns[2], columns[3]},
                                 error);
    error_set(error, "'matrix' must not flatten the shape: its determinant is 0");
    return NULL;
}

RtShape *rt_shape_fit(RtShape *shape, double size, RtError *error) {
    if (!(size > 0 && size < HUGE_VAL)) {
        error_set(error, "'size' must be above 0, and finite");
        return NULL;
    }
    RtBounds bounds = rt_shape_bounds(shape);
    if (bounds.radius == 0) {
        error_set(error, "the shape has no size: it is empty, or has only planes and lamps");
        return NULL;
    }
    RtVec3 center = rt_bounds_center(&bounds);
    double factor = size / rt_largest(rt_sub(bounds.high, bounds.low));
    Transform transform = transform_scaling(rt_splat(factor));
    transform.offset = rt_scale(rt_vec3(center.x, bounds.low.y, center.z), -factor);
    return shape_transformed(shape, transform, error);
}

static RtShape *moving(RtShape *shape, RtVec3 offset, RtVec3 axis, double degrees, RtError *error) {
    if (shape->motions >= RT_MAX_MOTIONS) {
        error_set(error, "motions are nested too deeply: the limit is %d", RT_MAX_MOTIONS);
        return NULL;
    }
    Moving *result = shape_wrap(sizeof *result, FORM_MOVING, "moving", shape, NULL, error);
    if (!result) return NULL;
    result->offset = offset;
    result->axis = axis;
    result->degrees = degrees;
    shape = &result->wrapper.base;
    shape->motions++;
    shape->digest = DIGEST_NUMBERS(shape->digest, offset.x, offset.y, offset.z, axis.x, axis.y,
                                   axis.z, degrees);
    return shape;
}

RtShape *rt_shape_move(RtShape *shape, RtVec3 offset, RtError *error) {
    if (!check_finite("offset", offset, error)) return NULL;
    return moving(shape, offset, rt_splat(0), 0, error);
}

RtShape *rt_shape_spin(RtShape *shape, RtVec3 axis, double degrees, RtError *error) {
    if (!check_direction("axis", axis, error) || !check_range("degrees", degrees, -1e6, 1e6, error))
        return NULL;
    return moving(shape, rt_splat(0), rt_unit(axis), degrees, error);
}

RtShape *rt_shape_with(RtShape *shape, RtMaterial *material, RtError *error) {
    if (!material) {
        error_set(error, "'material' is missing");
        return NULL;
    }
    if (shape->form == FORM_WITH_MATERIAL) shape = ((const Wrapper *)shape)->inner;
    return shape_wrap(sizeof(Wrapper), FORM_WITH_MATERIAL, "dressed", shape, material, error);
}

RtShape *rt_shape_tag(RtShape *shape, int id, RtError *error) {
    if (!check_range("id", id, 0, RT_MAX_TAG, error)) return NULL;
    if (shape->form == FORM_TAGGED) shape = ((const Wrapper *)shape)->inner;
    Tagged *result = shape_wrap(sizeof *result, FORM_TAGGED, "tagged", shape, NULL, error);
    if (!result) return NULL;
    result->tag = (Tag)id + 1;
    shape = &result->wrapper.base;
    shape->digest = DIGEST_NUMBERS(shape->digest, id);
    return shape;
}

RtShape *rt_shape_hide(RtShape *shape, int from, RtError *error) {
    if (!check_range("from", from, 1, RT_HIDE_CAMERA | RT_HIDE_REFLECTIONS | RT_HIDE_SHADOWS,
                     error))
        return NULL;
    if (shape->form == FORM_HIDDEN) {
        from |= ((const Hidden *)shape)->from;
        shape = ((const Wrapper *)shape)->inner;
    }
    Hidden *result = shape_wrap(sizeof *result, FORM_HIDDEN, "hidden", shape, NULL, error);
    if (!result) return NULL;
    result->from = from;
    shape = &result->wrapper.base;
    shape->contents |= HAS_HIDDEN;
    shape->digest = DIGEST_NUMBERS(shape->digest, from);
    return shape;
}

RtShape *shape_wrap_like(const RtShape *like, RtShape *inner, RtError *error) {
    const Moving *moving = (const Moving *)like;
    switch (like->form) {
    case FORM_TAGGED: return rt_shape_tag(inner, (int)((const Tagged *)like)->tag - 1, error);
    case FORM_HIDDEN: return rt_shape_hide(inner, ((const Hidden *)like)->from, error);
    case FORM_TRANSFORMED:
        return shape_transformed(inner, ((const Transformed *)like)->transform, error);
    case FORM_MOVING:
        return moving->degrees != 0 ? rt_shape_spin(inner, moving->axis, moving->degrees, error)
                                    : rt_shape_move(inner, moving->offset, error);
    default: return rt_shape_retain(inner);
    }
}
