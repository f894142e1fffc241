/* What all shapes share, and groups. */
#include "scene/shape.h"
#include "base/memory.h"
#include "base/stack.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

void *shape_new(size_t size, Form form, const char *name, RtMaterial *material, RtError *error) {
    RtShape *shape = allocate(1, size, error);
    if (shape)
        *shape = (RtShape){.references = 1,
                           .form = (uint8_t)form,
                           .contents = material ? material->contents : 0,
                           .material = material_retain(material),
                           .digest = digest_text(material_digest(material), name)};
    if (shape && form > FORM_SPHERE && form <= FORM_MESH) shape->contents |= HAS_FLAT_FACES;
    return shape;
}

bool shape_include(RtShape *whole, const RtShape *part, RtError *error) {
    uint32_t lamps_and_volumes = (uint32_t)whole->lamps_and_volumes + part->lamps_and_volumes;
    if (whole->primitives + part->primitives > (uint64_t)RT_MAX_PRIMITIVES)
        return FAIL(error, "too many shapes: the limit is %g, counting each use",
                    RT_MAX_PRIMITIVES);
    if (lamps_and_volumes > RT_MAX_LAMPS_AND_VOLUMES)
        return FAIL(error, "too many lamps and volumes: the limit is %d", RT_MAX_LAMPS_AND_VOLUMES);
    if (part->nesting >= RT_MAX_NESTING)
        return FAIL(error,
                    "groups are nested too deeply: the limit is %d (collect shapes in one list)",
                    RT_MAX_NESTING);
    whole->primitives += part->primitives;
    whole->lamps_and_volumes = lamps_and_volumes & 0xFFFFFF;
    whole->contents |= part->contents;
    if (part->nesting >= whole->nesting) whole->nesting = (uint16_t)(part->nesting + 1);
    if (part->motions > whole->motions) whole->motions = part->motions;
    whole->digest = digest_pair(whole->digest, part->digest);
    return true;
}

/* Surfaces that lie exactly on the member before can never be seen, but every ray would try them,
 * and a group that doubles itself has more than any ray could. Lamps and volumes do add up. */
static bool repeats_last(const Group *group, const RtShape *member) {
    return group->count > 0 && member->lamps_and_volumes == 0 &&
           group->members[group->count - 1] == member;
}

RtShape *rt_group(RtShape *const *members, size_t count, RtError *error) {
    Group *group =
        shape_new(sizeof *group + count * sizeof(RtShape *), FORM_GROUP, "group", NULL, error);
    if (!group) return NULL;
    RtShape *shape = &group->compound.base;
    for (size_t i = 0; i < count; i++) {
        prefetch_member(members, i, count);
        if (!shape_include(shape, members[i], error)) {
            rt_shape_release(shape);
            return NULL;
        }
        if (!repeats_last(group, members[i]))
            group->members[group->count++] = rt_shape_retain(members[i]);
        if (members[i]->primitives > group->largest) group->largest = members[i]->primitives;
    }
    return shape;
}

RtHolds rt_shape_holds(const RtShape *shape) {
    return (RtHolds){shape->contents & HAS_PLANE, shape->contents & HAS_LAMP,
                     shape->contents & HAS_MODEL};
}

RtShape *rt_shape_retain(RtShape *shape) {
    if (shape) references_add(&shape->references);
    return shape;
}

static void release(void *object) {
    RtShape *shape = object;
    if (!shape || !references_drop(&shape->references)) return;
    if (shape->form >= FORM_VOLUME) release(((Wrapper *)shape)->inner);
    if (is_compound(shape)) free(((Compound *)shape)->bounds);
    if (shape->form == FORM_GROUP)
        for (size_t i = 0; i < ((Group *)shape)->count; i++) release(((Group *)shape)->members[i]);
    if (shape->form == FORM_CSG) {
        release(((Csg *)shape)->operands[0]);
        release(((Csg *)shape)->operands[1]);
    }
    if (shape->form == FORM_MODEL && ((Model *)shape)->release) ((Model *)shape)->release(object);
    if (shape->form == FORM_SDF) rt_formula_release(((Sdf *)shape)->distance);
    if (shape->form == FORM_VOLUME) {
        rt_formula_release(((Volume *)shape)->formula);
        rt_formula_release(((Volume *)shape)->emit_formula);
    }
    if (shape->form == FORM_MESH) {
        free(((Mesh *)shape)->vertices);
        free(((Mesh *)shape)->moved);
        free(((Mesh *)shape)->details);
        free(((Mesh *)shape)->extras);
        free(((Mesh *)shape)->tangents);
        free(((Mesh *)shape)->pairs);
        free(((Mesh *)shape)->polygons);
        free(((Mesh *)shape)->point_tree);
    }
    rt_material_release(shape->material);
    free(shape);
}

void rt_shape_release(RtShape *shape) {
    if (shape) shape_recurse(shape, release, shape);
}

void shape_recurse(const RtShape *shape, void (*work)(void *context), void *context) {
    enum { NESTING_FOR_ANY_STACK = 16 };
    if (shape->nesting <= NESTING_FOR_ANY_STACK)
        work(context);
    else
        with_ample_stack(work, context);
}
