#include "compile/spheres.h"
#include "compile/space.h"

/* Its surface passes much nearer to the origin than its centre does. In a crowd it must also be
 * far above the usual size of one unit, so that the few places go to those that need them. */
static bool is_vast(RtVec3 center, double radius, bool crowded) {
    return 8 * fabs(rt_length(center) - radius) < radius && (!crowded || radius > 64);
}

bool add_if_vast(FlatWorld *world, RtVec3 center, double radius, Ref material, bool crowded) {
    if (world->vast_sphere_count == MAX_VAST_SPHERES || !is_vast(center, fabs(radius), crowded))
        return false;
    VastSphere *sphere = &world->vast_spheres[world->vast_sphere_count++];
    RtVec3 spoke = rt_scale(toward_origin(center), fabs(radius));
    write_floats(sphere->anchor, rt_add(center, spoke));
    write_floats(sphere->spoke, spoke);
    sphere->radius = (float)radius;
    sphere->material = material;
    return true;
}

BvhItem sphere_item(const FlatWorld *world, uint32_t index) {
    Float4 sphere = world->spheres[index], center = {sphere[0], sphere[1], sphere[2], 0};
    /* A little more than the radius, which covers the rounding in the kernel's sphere test. */
    Float4 reach = (Float4){1, 1, 1, 0} * fabsf(sphere[3]) * (1 + 0x1p-20F);
    BvhItem item = {.box = {center - reach, center + reach}};
    item.shape = ref_make(SHAPE_SPHERE, index);
    return item;
}

static void write_column(Cell *column, size_t lanes, Float4 sphere, float radius_squared,
                         Ref shape) {
    for (size_t axis = 0; axis < 3; axis++)
        column[(SPHERES_X + axis) * lanes].number = sphere[axis];
    column[SPHERES_RADIUS_SQUARED * lanes].number = radius_squared;
    column[SPHERES_SHAPE * lanes].word = shape;
}

void write_sphere_leaf(Cell *leaf, size_t lanes, const FlatWorld *world, const BvhItem *items,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Ref shape = items[i].shape;
        Float4 sphere = world->spheres[ref_index(shape)];
        write_column(leaf + i, lanes, sphere, sphere[3] * sphere[3], shape);
    }
    for (size_t i = count; i < lanes; i++)
        write_column(leaf + i, lanes, (Float4){0}, -1, ref_make(SHAPE_NONE, 0));
}
