/* Meshes whose vertices move while the shutter is open. Their records are as it opens. */
#pragma once

#include "kernel/shading/lookup.h"
#include "kernel/shapes/pair.h"

/* The hits' triangles at one time. */
typedef struct {
    Mask deforms;
    Corners corners, velocities;
} Deformation;

/* False if no lane has such a triangle. */
APART bool find_deformation(const Lookup *lookup, Floats time, Deformation *found) {
    static const FlatPairMotion still;
    Places motions;
    for (int lane = 0; lane < LANES; lane++) {
        const FlatPairMotion *own = motion_of_pair(lookup->geometries[lane], lookup->shape[lane]);
        motions.at[lane] = own ? own : &still;
    }
    found->deforms = mask_of_lanes(~lanes_at(&motions, &still));
    if (!any(found->deforms)) return false;
    Corners start = gather_corners(&lookup->records);
    found->velocities = corners_at(&motions, 0);
    found->corners = corners_after(&start, &found->velocities, time);
    return true;
}

/* Of the point that has these weights. */
INLINE Vecs velocity_within(const Deformation *deformation, Mask second, Vecs weights) {
    const Corners *all = &deformation->velocities;
    return blend(weights, choose3(second, all->c, all->a), all->b, all->d);
}

/* Turns a vector with its face: by the two reflections that take the normal `from` to `to`. */
APART Vecs turned_with_face(Vecs vector, Vecs from, Vecs to) {
    Vecs turned = reflect(reflect(vector, from), unit(add(from, to)));
    return choose3(largest_magnitude(sub(from, to)) > 0, turned, vector);
}

/* Puts the hits on such meshes where they are at this time. `still` and the rays' directions are
 * taken back to the meshes as the shutter opens, where their textures and normals are found. */
APART void deform_hits(const Lookup *lookup, Rays *rays, Floats distance, Floats time,
                       Intersection *intersection, Intersection *still) {
    Deformation deformation;
    if (!find_deformation(lookup, time, &deformation)) return;
    Mask second = (lookup->shape & FACE_MASK) == 1;
    Intersection now = intersection_among(deformation.corners, second, *rays, distance), then = now;
    then.point = add_scaled(now.point, -time, velocity_within(&deformation, second, now.within));
    then.normal = choose3(largest_magnitude(still->normal) > 0, still->normal, now.normal);
    *intersection = choose_intersection(deformation.deforms, now, *intersection);
    *still = choose_intersection(deformation.deforms, then, *still);
    rays->direction = turned_with_face(rays->direction, intersection->normal, still->normal);
}

/* The velocity of the surface at a point of it, or zero. */
APART Vecs velocity_of_deformation(const Lookup *lookup, Vecs point, Floats time) {
    Deformation deformation;
    if (!find_deformation(lookup, time, &deformation)) return grey(splat(0));
    Mask second = (lookup->shape & FACE_MASK) == 1;
    Vecs weights =
        intersection_among(deformation.corners, second, (Rays){.origin = point}, splat(0)).within;
    return choose3(deformation.deforms, velocity_within(&deformation, second, weights),
                   grey(splat(0)));
}
