#include "scene/shape.h"
#include "base/memory.h"
#include "scene/check.h"
#include "scene/material.h"
#include <stdlib.h>

static void *shape_new(size_t size, Form form, uint64_t primitives, uint32_t nesting,
                       RtError *error) {
    if (primitives > RT_MAX_PRIMITIVES) {
        error_set(error, "too many shapes: the limit is %d", RT_MAX_PRIMITIVES);
        return NULL;
    }
    if (nesting > RT_MAX_NESTING) {
        error_set(error,
                  "groups are nested too deeply: the limit is %d (collect shapes in one list)",
                  RT_MAX_NESTING);
        return NULL;
    }
    RtShape *shape = allocate(1, size, error);
    if (shape) *shape = (RtShape){1, form, (uint32_t)primitives, nesting, 0};
    return shape;
}

RtShape *rt_sphere(RtVec3 center, double radius, RtMaterial *material, RtError *error) {
    if (!check_finite("center", center, error) || !check_finite("radius", rt_splat(radius), error))
        return NULL;
    /* A sphere that an animation has shrunk to nothing is simply not there. */
    Sphere *sphere = shape_new(sizeof *sphere, FORM_SPHERE, radius != 0, 0, error);
    if (!sphere) return NULL;
    sphere->center = center;
    sphere->radius = radius;
    sphere->material = material_retain(material);
    sphere->base.digest =
        DIGEST_NUMBERS(material ? material->digest : 0, center.x, center.y, center.z, radius);
    return &sphere->base;
}

RtShape *rt_group(RtShape *const *members, size_t count, RtError *error) {
    uint64_t primitives = 0;
    uint32_t nesting = 0;
    for (size_t i = 0; i < count; i++) {
        primitives += members[i]->primitives;
        if (members[i]->nesting > nesting) nesting = members[i]->nesting;
    }
    Group *group = shape_new(sizeof *group + count * sizeof(RtShape *), FORM_GROUP, primitives,
                             nesting + 1, error);
    if (!group) return NULL;
    group->count = count;
    group->base.digest = digest_text(0, "group");
    for (size_t i = 0; i < count; i++) {
        group->members[i] = rt_shape_retain(members[i]);
        group->base.digest = digest_pair(group->base.digest, members[i]->digest);
    }
    return &group->base;
}

static RtShape *transformed(RtShape *shape, Transform transform, RtError *error) {
    if (shape->form == FORM_TRANSFORMED) {
        const Transformed *earlier = (const Transformed *)shape;
        transform = transform_compose(&transform, &earlier->transform);
        shape = earlier->inner;
    }
    Transformed *result =
        shape_new(sizeof *result, FORM_TRANSFORMED, shape->primitives, shape->nesting + 1, error);
    if (!result) return NULL;
    result->inner = rt_shape_retain(shape);
    result->transform = transform;
    result->base.digest = digest_bytes(shape->digest, &transform, sizeof transform);
    return &result->base;
}

RtShape *rt_shape_translate(RtShape *shape, RtVec3 offset, RtError *error) {
    if (!check_finite("offset", offset, error)) return NULL;
    return transformed(shape, transform_translation(offset), error);
}

RtShape *rt_shape_rotate(RtShape *shape, RtVec3 axis, double degrees, RtError *error) {
    if (!check_direction("axis", axis, error) || !check_finite("degrees", rt_splat(degrees), error))
        return NULL;
    return transformed(shape, transform_rotation(axis, degrees), error);
}

RtShape *rt_shape_scale(RtShape *shape, double factor, RtError *error) {
    if (!check_finite("factor", rt_splat(factor), error)) return NULL;
    if (factor != 0) return transformed(shape, transform_scaling(factor), error);
    error_set(error, "'factor' must not be zero");
    return NULL;
}

RtShape *rt_shape_retain(RtShape *shape) {
    if (shape) references_add(&shape->references);
    return shape;
}

void rt_shape_release(RtShape *shape) {
    if (!shape || !references_drop(&shape->references)) return;
    switch (shape->form) {
    case FORM_SPHERE: rt_material_release(((Sphere *)shape)->material); break;
    case FORM_TRANSFORMED: rt_shape_release(((Transformed *)shape)->inner); break;
    case FORM_GROUP:
        free(((Group *)shape)->bounds);
        for (size_t i = 0; i < ((Group *)shape)->count; i++)
            rt_shape_release(((Group *)shape)->members[i]);
        break;
    }
    free(shape);
}
