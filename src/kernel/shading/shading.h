/* From a hit to its surface and material, whatever kind of shape each lane has. */
#pragma once

#include "kernel/shading/principled_paint.h"
#include "kernel/shapes/field.h"
#include "kernel/shapes/pair.h"
#include "kernel/shapes/sphere.h"

/* How far each moving sphere has come. */
INLINE Vecs travel_of(const Lookup *lookup, Floats time) {
    Mask moving = of_kind(lookup->shape, KIND_MOVING_SPHERE);
    Vecs velocity = first_three(gather4(&lookup->records, offsetof(FlatMovingSphere, velocity)));
    return choose3(moving, scale(velocity, time), grey(splat(0)));
}

INLINE Intersection intersection_at(const Lookup *lookup, Rays rays, Floats distance, Vecs travel,
                                    Registers *registers) {
    Intersection intersection = {
        .point = add_scaled(rays.origin, distance, rays.direction)}; /* in fog */
    Words face = lookup->shape & FACE_MASK;
    Mask mask = of_kind(lookup->shape, KIND_SPHERE) | of_kind(lookup->shape, KIND_MOVING_SPHERE);
    if (any(mask)) {
        Floats4 sphere = gather4(&lookup->records, offsetof(FlatSphere, center));
        intersection = choose_intersection(
            mask, sphere_intersection(add(first_three(sphere), travel), sphere.w, rays, distance),
            intersection);
    }
    mask = of_kind(lookup->shape, KIND_PAIR);
    if (any(mask))
        intersection = choose_intersection(
            mask, pair_intersection(&lookup->records, face == 1, rays, distance), intersection);
    mask = of_kind(lookup->shape, KIND_SOLID);
    if (any(mask))
        intersection = choose_intersection(
            mask, solid_intersection(&lookup->records, mask, face, rays, distance), intersection);
    mask = of_kind(lookup->shape, KIND_SDF);
    if (any(mask))
        intersection = choose_intersection(
            mask, sdf_intersection(&lookup->records, registers, mask, face, rays, distance),
            intersection);
    return intersection;
}

INLINE Materials materials_at(const Lookup *lookup) {
    Floats4 flat = gather4(&lookup->materials, 0);
    return (Materials){lookup->material >> MATERIAL_INDEX_BITS & (MATERIAL_TEXTURED - 1),
                       first_three(flat), flat.w};
}

/* All but the maps, which it notes on the canvas. It writes in place: compilers copy and clear
 * structs of this size with slow string instructions. */
INLINE void shade_hits(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                       Registers *registers, MappedHits *mapped_hits, Shading *hit) {
    Lookup lookup;
    look_up_hits(&lookup, world, queue, at, lanes_in_use(at, queue->count));
    Rays rays = load_rays(queue, at);
    Floats time = load_time(world, queue, at);
    for (uint32_t level = 0; level < lookup.levels; level++)
        rays_through_stacks(&lookup.stacks[level], time, &rays);

    Vecs travel = world->moves ? travel_of(&lookup, time) : grey(splat(0));
    Intersection intersection =
        intersection_at(&lookup, rays, load(&queue->distance[at]), travel, registers);
    hit->materials = materials_at(&lookup);
    hit->is_layered = any(material_is_principled(&hit->materials));
    if (has_layers(hit)) gather_fields(&lookup.materials, &hit->fields);
    mapped_hits->is_layered |= hit->is_layered;
    Vertices vertices;
    vertices.normal = vertices.color = grey(splat(0));
    vertices.uv = (Square){splat(0), splat(0)};
    bool has_vertices = any(lookup.face != 0);
    if (has_vertices) blend_vertices(&lookup, intersection.within, &vertices);
    Mask textured = lookup.material >> MATERIAL_INDEX_BITS >= MATERIAL_TEXTURED;
    if (any(textured)) {
        Intersection still = {sub(intersection.point, travel), intersection.normal,
                              intersection.ray_offset, intersection.within};
        note_textures(mapped_hits, at / LANES % TAPE_VECTORS, &lookup, textured, &still, &vertices,
                      time);
    }
    if (has_vertices) hit->materials.color = mul(hit->materials.color, vertices.color);

    for (uint32_t level = lookup.levels; level-- > 0;)
        intersection_through_stacks(&lookup.stacks[level], time, &intersection, &vertices.normal);
    Vecs direction = load3(queue->direction, at);
    face_ray(&hit->surface, direction, &intersection, (lookup.object_space & 1) != 0, lookup.light);
    if (has_vertices) smooth_surface(&hit->surface, direction, vertices.normal);
}

/* For the block of rays from `first` on, which is a multiple of TAPE_POINTS. */
static void sketch_block(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                         Registers *registers, MappedHits *mapped_hits,
                         Shading hits[TAPE_VECTORS]) {
    mapped_hits->materials.count = 0;
    mapped_hits->is_layered = false;
    for (uint32_t v = 0; v < TAPE_VECTORS && first + v * LANES < queue->count; v++)
        shade_hits(world, queue, first + v * LANES, registers, mapped_hits, &hits[v]);
}

/* The same, with the maps. */
static void shade_block(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                        Registers *registers, Shading hits[TAPE_VECTORS]) {
    MappedHits mapped_hits;
    mapped_hits.with_normal_mapping = true;
    sketch_block(world, queue, first, registers, &mapped_hits, hits);
    if (mapped_hits.materials.count) {
        apply_textures(&mapped_hits, registers, hits);
        apply_normal_mapping(&mapped_hits, queue, first, registers, hits);
    }
    if (mapped_hits.is_layered) apply_layers(&mapped_hits, queue, first, registers, hits);
}

/* For a loop through the queue's vectors, in order. `hits` holds the block that it is in. */
INLINE const Shading *shading_at(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                                 Registers *registers, Shading hits[TAPE_VECTORS]) {
    if (at % TAPE_POINTS == 0) shade_block(world, queue, at, registers, hits);
    return &hits[at / LANES % TAPE_VECTORS];
}
