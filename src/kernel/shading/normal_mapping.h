/* Normal and bump maps. The normal is tilted in the coordinates of the shape's constructor and then
 * carried to the world, so a normal or bump map stretches and mirrors with its shape as real
 * geometry would. */
#pragma once

#include "kernel/materials/surface.h"
#include "kernel/shading/tangents.h"

/* One of the two directions in which u and v grow. */
typedef struct {
    Vecs direction; /* unit */
    Floats length;  /* of a unit of u or v; 0 where they do not span the surface */
} Heading;

/* The surface around a hit, in the coordinates of the shape's constructor. */
typedef struct {
    Heading along[2];
    Vecs tangent;      /* along u, and without a step between a smooth mesh's faces */
    Floats handedness; /* see blend_tangents */
    Vecs flat, smooth; /* unit and outward */
    Matrices to_world; /* for normals */
    Mask is_bare;      /* it has no uv to follow; only for anisotropy */
} TangentFrame;

INLINE Vecs unit_along(int axis) {
    float direction[3] = {0};
    direction[axis] = 1;
    return splat3(direction);
}

INLINE Heading heading_of(Vecs tangent) {
    Vecs direction = unit_of_any(tangent);
    return (Heading){direction, dot(tangent, direction)};
}

/* Where uv is degenerate, any two directions serve. */
INLINE void set_headings(TangentFrame *frame, Tangents tangents) {
    Heading along[2] = {heading_of(tangents.u), heading_of(tangents.v)};
    Mask spans = absolute(dot(cross(along[0].direction, along[1].direction), frame->flat)) > 1e-3F;
    for (int i = 0; i < 2; i++) {
        Vecs spare = around(frame->flat, unit_along(i));
        frame->along[i] = (Heading){choose3(spans, along[i].direction, spare),
                                    zero_unless(spans, along[i].length)};
    }
}

/* A world's direction, in the coordinates of the shape's constructor. */
INLINE Vecs axis_within(const Lookup *lookup, const Matrices *way_back, Floats time, int axis) {
    Rays rays = {grey(splat(0)), unit_along(axis)};
    for (uint32_t level = 0; level < lookup->levels; level++)
        rays_through_stacks(&lookup->stacks[level], time, &rays);
    return times(way_back, rays.direction);
}

APART void find_tangent_frame(const Lookup *lookup, uint32_t lanes,
                              const Intersection *intersection, Vecs smooth, Floats time,
                              TangentFrame *frame) {
    Vecs unused;
    Matrices way_back = ways_back(lookup, lanes, &unused);
    Vecs normal = normal_through(&way_back, intersection->normal);
    frame->flat = outward_normal(lookup, normal, normal);
    frame->smooth = normal_through(&way_back, outward_normal(lookup, intersection->normal, smooth));
    set_headings(frame, tangents_at(lookup, intersection, &way_back, normal));
    frame->tangent =
        blend_tangents(lookup, intersection->within, frame->along[0].direction, &frame->handedness);
    frame->to_world =
        (Matrices){axis_within(lookup, &way_back, time, 0), axis_within(lookup, &way_back, time, 1),
                   axis_within(lookup, &way_back, time, 2)};
}

INLINE Vecs flattened(Vecs v, Vecs normal) { return add_scaled(v, -dot(v, normal), normal); }

/* Negative where `bitangent`, which is normal x tangent, points toward -v. */
INLINE Floats bitangent_sign(const TangentFrame *frame, Vecs bitangent) {
    return choose(frame->handedness != 0, frame->handedness,
                  dot(bitangent, frame->along[1].direction));
}

/* Red leans toward +u and green toward +v, also where the uvs are mirrored. */
INLINE Vecs mapped_normal(const TangentFrame *frame, Vecs color) {
    Vecs tangent = unit(flattened(frame->tangent, frame->smooth));
    Vecs bitangent = cross(frame->smooth, tangent),
         lean = add_scaled(grey(splat(-1)), splat(2), color);
    lean.y = times_sign(lean.y, bitangent_sign(frame, bitangent));
    lean.z = maximum(lean.z, splat(1e-3F));
    return choose3((frame->along[0].length > 0) | (frame->handedness != 0),
                   blend(lean, tangent, bitangent, frame->smooth), frame->smooth);
}

APART void look_up_one(const FlatTexture *map, Points points, const Coordinates where[TAPE_VECTORS],
                       TextureUse use, Registers *registers, Vecs values[TAPE_VECTORS]) {
    Patches textures;
    textures.count = 0;
    add_patch(&textures, map, points);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) values[v] = grey(splat(0));
    look_up_textures(&textures, where, use, registers, values);
}

/* A step of this share of a coordinate loses half of a float's digits, and keeps the rest. */
#define FINE_STEP 0x1p-13F

/* Moves a place to either side along u or v, and returns how far apart that is. In an image it is a
 * pixel, which makes the slope continuous. Both stay in one tile, whose edge may be a cliff. */
INLINE Floats straddle(const FlatTexture *map, const Heading *heading, int axis,
                       Coordinates *before, Coordinates *after) {
    Floats middle = axis ? before->uv.v : before->uv.u;
    Floats step =
        FINE_STEP * (largest_magnitude(before->point) + minimum(heading->length, splat(1)));
    if (map->inputs & READS_UV) {
        Floats change = maximum(FINE_STEP * (absolute(middle) + 1), splat(map->grain[axis] / 2));
        step = maximum(change * heading->length, map->inputs & READS_POINT ? step : splat(0));
        change = zero_unless(heading->length > 0, step / heading->length);
        Floats tile = round_down(middle), room = minimum(1.01F * change, splat(0.5F));
        middle = clamp(middle, tile + room, tile + 1 - room);
        *(axis ? &before->uv.v : &before->uv.u) = middle - change;
        *(axis ? &after->uv.v : &after->uv.u) = middle + change;
    }
    before->point = add_scaled(before->point, -step, heading->direction);
    after->point = add_scaled(after->point, step, heading->direction);
    return 2 * step;
}

/* How steeply a bump map rises along u or v. */
APART void measure_slopes(const FlatTexture *map, Points points, const Coordinates *where,
                          const TangentFrame *frames, int axis, Registers *registers,
                          Floats *slopes) {
    Coordinates places[2][TAPE_VECTORS];
    Vecs heights[2][TAPE_VECTORS];
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        places[0][v] = places[1][v] = where[v];
        slopes[v] = straddle(map, &frames[v].along[axis], axis, &places[0][v], &places[1][v]);
    }
    for (int side = 0; side < 2; side++)
        look_up_one(map, points, places[side], AS_AMOUNT, registers, heights[side]);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        Floats slope = sum_of(sub(heights[1][v], heights[0][v])) / (3 * slopes[v]);
        slopes[v] = zero_unless(absolute(slope) < 1e15F, slope);
    }
}

/* The gradient is the vector in the surface that has these slopes along u and v. */
INLINE Vecs bumped_normal(const TangentFrame *frame, Vecs normal, Floats slope_u, Floats slope_v) {
    Vecs across_v = cross(frame->along[1].direction, frame->flat),
         across_u = cross(frame->flat, frame->along[0].direction);
    Vecs gradient = scale(add_scaled(scale(across_v, slope_u), slope_v, across_u),
                          1 / dot(frame->along[0].direction, across_v));
    return add_scaled(normal, -dot(normal, frame->smooth), flattened(gradient, frame->smooth));
}

/* However steep the maps, the normal stays on the real surface's side. NaN changes nothing. */
INLINE void tilt_normal(Surface *surface, Vecs *tilted, const TangentFrame *frame, Vecs direction,
                        Mask chosen, Vecs normal) {
    normal = unit_of_any(normal);
    normal = add_scaled(normal, maximum(0.01F - dot(normal, frame->flat), splat(0)), frame->flat);
    normal = unit_of_any(times(&frame->to_world, normal));
    *tilted = choose3(chosen & (dot(normal, normal) > 0), usable_normal(surface, direction, normal),
                      *tilted);
    surface->is_mapped = true;
}

/* For points that have one material. Either map may be NULL. */
APART void find_normals(const FlatTexture *normal_map, const FlatTexture *bump_map, Points points,
                        const Coordinates *where, const TangentFrame *frames, Registers *registers,
                        Vecs normals[TAPE_VECTORS]) {
    Floats slopes[2][TAPE_VECTORS];
    if (normal_map) look_up_one(normal_map, points, where, AS_NORMAL, registers, normals);
    for (int axis = 0; bump_map && axis < 2; axis++)
        measure_slopes(bump_map, points, where, frames, axis, registers, slopes[axis]);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        normals[v] = normal_map ? mapped_normal(&frames[v], normals[v]) : frames[v].smooth;
        if (bump_map)
            normals[v] = bumped_normal(&frames[v], normals[v], slopes[0][v], slopes[1][v]);
    }
}
