/* The walk from a shape down to its primitives. */
#include "scene/material.h"
#include "scene/shape.h"

typedef struct {
    SphereVisitor *visit;
    void *context;
} Visitor;

static bool walk(const RtShape *shape, const Transform *above, const Visitor *visitor);

static bool walk_sphere(const Sphere *sphere, const Transform *above, const Visitor *visitor) {
    PlacedSphere placed = {transform_point(above, sphere->center),
                           transform_stretch(above) * sphere->radius,
                           sphere->material ? sphere->material : &DEFAULT_MATERIAL};
    return visitor->visit(visitor->context, &placed);
}

static bool walk_group(const Group *group, const Transform *above, const Visitor *visitor) {
    for (size_t i = 0; i < group->count; i++)
        if (!walk(group->members[i], above, visitor)) return false;
    return true;
}

static bool walk_transformed(const Transformed *shape, const Transform *above,
                             const Visitor *visitor) {
    Transform whole = transform_compose(above, &shape->transform);
    return walk(shape->inner, &whole, visitor);
}

static bool walk(const RtShape *shape, const Transform *above, const Visitor *visitor) {
    if (shape->primitives == 0) return true; /* no limit bounds the size of an empty shape */
    switch (shape->form) {
    case FORM_SPHERE: return walk_sphere((const Sphere *)shape, above, visitor);
    case FORM_GROUP: return walk_group((const Group *)shape, above, visitor);
    case FORM_TRANSFORMED: return walk_transformed((const Transformed *)shape, above, visitor);
    }
    return false;
}

bool shape_visit(const RtShape *shape, SphereVisitor *visit, void *context) {
    Transform identity = transform_identity();
    return walk(shape, &identity, &(Visitor){visit, context});
}
