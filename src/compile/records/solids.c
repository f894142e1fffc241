/* The records of solids: boxes, cylinders, cones, disks, planes and ellipsoids. */
#include "compile/records/entering.h"
#include "compile/transform_stack.h"
#include "scene/shapes/hull.h"

static bool write_solid(const Entering *entering, Solid solid, float top, const Transform *placed,
                        Extent extent) {
    FlatSolid *record =
        builder_add(entering->builder, KIND_SOLID, entering->header, box_of_extent(extent));
    Profile profile = profile_of(solid, top);
    if (solid == SOLID_PLANE && entering->builder->is_operand) profile.bottom = -HALF_SPACE_DEPTH;
    if (record)
        *record = (FlatSolid){record->header, affine_of(placed, rt_splat(0)),
                              profile.curve,  profile.girth,
                              profile.bottom, solid};
    return record != NULL;
}

bool add_solid(const Entering *entering, Solid solid, float top, const Transform *placed) {
    Blob hull[MAX_HULL];
    Extent extent = extent_empty();
    for (int i = solid_hull(solid, top, placed, hull); i-- > 0;)
        extent = extent_union(extent, extent_of_blob(&hull[i]));
    if (solid != SOLID_BALL) builder_note_rounding(entering->builder, box_of_extent(extent));
    return check_extent(entering, extent) && write_solid(entering, solid, top, placed, extent);
}

/* Described from its point nearest to the origin, where rays are most precise. */
bool add_plane(Entering *entering, const Transform *placed) {
    Transform inverse = transform_inverse(placed);
    RtVec3 normal = rt_unit(transform_transposed(&inverse, rt_vec3(0, 1, 0)));
    Transform plane = transform_alignment(normal);
    plane.offset = rt_scale(normal, rt_dot(normal, placed->offset));
    entering->header.light = UNSAMPLED;
    return check_extent(entering, (Extent){plane.offset, plane.offset}) &&
           write_solid(entering, SOLID_PLANE, 0, &plane,
                       extent_around(rt_splat(0), rt_splat(SPACE_LIMIT)));
}
