#include "scene/shapes/walk.h"

typedef struct {
    Visitor *visit;
    void *context;
} Walker;

Placement placement_none(void) { return (Placement){.transform = transform_identity()}; }

Transform placement_at(const Placement *placement, double time) {
    Transform here = placement->transform;
    here.offset = rt_add(here.offset, rt_scale(placement->velocity, time));
    const Spin *spin = placement->spin;
    if (!spin) return here;
    Transform turn = transform_rotation(spin->axis, time * spin->degrees),
              outer = placement_at(&spin->outer, time);
    here = transform_compose(&turn, &here);
    return transform_compose(&outer, &here);
}

static uint32_t traits_of(const Hidden *shape) {
    return (shape->from & RT_HIDE_CAMERA ? TRAIT_HIDDEN_FROM_CAMERA : 0) |
           (shape->from & RT_HIDE_REFLECTIONS ? TRAIT_HIDDEN_FROM_REFLECTIONS : 0) |
           (shape->from & RT_HIDE_SHADOWS ? TRAIT_HIDDEN_FROM_SHADOWS : 0);
}

static bool walk(const RtShape *shape, const Placement *placement, const Walker *walker);

/* These two are never inlined, so that each level of plain groups takes little stack. */

__attribute__((noinline)) static bool walk_spinning(const Moving *shape, const Placement *outer,
                                                    const Walker *walker) {
    Spin spin = {shape->axis, shape->degrees, *outer};
    Placement inner = {transform_identity(), rt_splat(0),   &spin, outer->material,
                       outer->tag,           outer->hidden, true};
    return walk(shape->wrapper.inner, &inner, walker);
}

__attribute__((noinline)) static bool walk_wrapper(const RtShape *shape, const Placement *outer,
                                                   const Walker *walker) {
    Placement inner = *outer;
    if (shape->form == FORM_WITH_MATERIAL && !inner.material) inner.material = shape->material;
    if (shape->form == FORM_TAGGED && !inner.tag) inner.tag = ((const Tagged *)shape)->tag;
    if (shape->form == FORM_HIDDEN) inner.hidden |= traits_of((const Hidden *)shape);
    if (shape->form == FORM_TRANSFORMED)
        inner.transform =
            transform_compose(&outer->transform, &((const Transformed *)shape)->transform);
    if (shape->form == FORM_MOVING)
        inner.velocity =
            rt_add(outer->velocity,
                   transform_direction(&outer->transform, ((const Moving *)shape)->offset));
    inner.is_transformed |= shape->form >= FORM_TRANSFORMED;
    return walk(((const Wrapper *)shape)->inner, &inner, walker);
}

static bool walk_members(const Group *group, const Placement *placement, const Walker *walker) {
    for (size_t i = 0; i < group->count; i++) {
        prefetch_member(group->members, i, group->count);
        if (!walk(group->members[i], placement, walker)) return false;
    }
    return true;
}

static bool walk(const RtShape *shape, const Placement *placement, const Walker *walker) {
    if (shape->primitives == 0 && shape->lamps_and_volumes == 0)
        return true; /* no limit bounds its size */
    if (shape->form == FORM_MOVING && ((const Moving *)shape)->degrees != 0)
        return walk_spinning((const Moving *)shape, placement, walker);
    if (shape->form > FORM_VOLUME) return walk_wrapper(shape, placement, walker);
    Step step = walker->visit(walker->context, shape, placement);
    if (step != WALK_INTO) return step == WALK_ON;
    if (shape->form == FORM_VOLUME) return walk(((const Wrapper *)shape)->inner, placement, walker);
    if (shape->form == FORM_CSG)
        return walk(((const Csg *)shape)->operands[0], placement, walker) &&
               walk(((const Csg *)shape)->operands[1], placement, walker);
    return shape->form != FORM_GROUP || walk_members((const Group *)shape, placement, walker);
}

bool shape_walk(const RtShape *shape, const Placement *placement, Visitor *visit, void *context) {
    return walk(shape, placement, &(Walker){visit, context});
}
