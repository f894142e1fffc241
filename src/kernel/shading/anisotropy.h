/* The direction in which anisotropy stretches a highlight. It is carried to the world as a slope
 * is, so the grooves across it stretch and mirror with their shape. */
#pragma once

#include "kernel/shading/normal_mapping.h"
#include "kernel/shapes/measure.h"

/* The faces of a mesh without uvs each have coordinates of their own, which would show. So there u
 * runs around the y axis, as on a sphere. */
APART void note_bare_meshes(const Lookup *lookup, Mask chosen, Square mesh_uv,
                            TangentFrame *frame) {
    Mask has_uv = (lookup->face != 0) & (absolute(mesh_uv.u) < INFINITY);
    frame->is_bare = frame->along[0].length == 0;
    for (uint32_t left = bits_of(chosen & of_kind(lookup->shape, KIND_PAIR) & ~has_uv); left;
         left &= left - 1) {
        int lane = __builtin_ctz(left);
        if (mesh_of_pair(lookup->geometries[lane], shape_index(lookup->shape[lane])))
            frame->is_bare[lane] = -1;
    }
    frame->is_bare &= frame->handedness == 0;
}

/* At this many `degrees` from +u toward +v. It is not unit. */
INLINE Vecs stretch_direction(const TangentFrame *frame, Floats degrees) {
    Vecs tangent = choose3(frame->is_bare, level_along(frame->smooth),
                           unit(flattened(frame->tangent, frame->smooth)));
    Vecs bitangent = cross(frame->smooth, tangent), turned = turned_by(degrees * (1.0F / 360));
    Floats side = choose(frame->is_bare, splat(1), bitangent_sign(frame, bitangent));
    return unit_of_any(times(&frame->to_world, add_scaled(scale(tangent, turned.x),
                                                          times_sign(turned.y, side), bitangent)));
}
