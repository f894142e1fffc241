#include "render/catcher_axes.h"
#include "math/floats.h"
#include "render/inventory.h"

/* Of the catchers' faces that are well off `taken`, the normal of the largest one's; or else
 * whichever of y and z is. `taken` is unit or zero, and the result is at right angles to it. */
static RtVec3 next_axis(const Inventory *catchers, RtVec3 taken) {
    RtVec3 axis = fabs(taken.y) < 0.7 ? rt_vec3(0, 1, 0) : rt_vec3(0, 0, 1);
    double largest = 0;
    for (const Part *part = catchers->parts; part < catchers->parts + catchers->count; part++)
        for (const FacePlane *face = part->faces; face < part->faces + part->face_count; face++) {
            if (part_size(part) <= largest || !(fabs(rt_dot(face->normal, taken)) < 0.7)) continue;
            largest = part_size(part);
            axis = face->normal;
        }
    return rt_unit(rt_sub(axis, rt_scale(taken, rt_dot(axis, taken))));
}

void find_catcher_axes(const RtShape *world, float axes[3][3]) {
    Inventory catchers;
    inventory_take_catchers(&catchers, world);
    RtVec3 first = next_axis(&catchers, rt_splat(0)), second = next_axis(&catchers, first);
    write_floats(axes[0], first);
    write_floats(axes[1], second);
    write_floats(axes[2], rt_cross(first, second));
}
