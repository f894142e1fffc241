#include "base/memory.h"
#include "scene/shape.h"
#include <stdlib.h>

static bool grow_box(void *context, const PlacedSphere *sphere) {
    RtBounds *bounds = context;
    RtVec3 reach = rt_splat(fabs(sphere->radius));
    bounds->low = rt_min(bounds->low, rt_sub(sphere->center, reach));
    bounds->high = rt_max(bounds->high, rt_add(sphere->center, reach));
    return true;
}

static bool grow_radius(void *context, const PlacedSphere *sphere) {
    RtBounds *bounds = context;
    double reach =
        rt_length(rt_sub(sphere->center, rt_bounds_center(bounds))) + fabs(sphere->radius);
    bounds->radius = fmax(bounds->radius, reach);
    return true;
}

static RtBounds measure(const RtShape *shape) {
    RtBounds bounds = {rt_splat(HUGE_VAL), rt_splat(-HUGE_VAL), 0};
    shape_visit(shape, grow_box, &bounds);
    shape_visit(shape, grow_radius, &bounds);
    return bounds;
}

/* A group remembers its bounds, because a moving camera may frame it anew for every frame. */
RtBounds rt_shape_bounds(RtShape *shape) {
    if (shape->form != FORM_GROUP) return measure(shape);
    Group *group = (Group *)shape;
    RtBounds *known = group->bounds;
    if (known) return *known;
    RtBounds bounds = measure(shape), *copy = allocate(1, sizeof *copy, &(RtError){{0}});
    if (copy) *copy = bounds;
    if (!atomic_compare_exchange_strong(&group->bounds, &known, copy)) free(copy);
    return bounds;
}
