/* From a hit to its surface and material, whatever kind of shape each lane has. */
#pragma once

#include "kernel/shading/deformation.h"
#include "kernel/shading/mixes.h"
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
    mask = of_kind(lookup->shape, KIND_SEGMENT);
    if (any(mask))
        intersection = choose_intersection(
            mask,
            segment_intersection(&lookup->records, lookup->geometries,
                                 mask & (face == FACE_FLAT_END), rays, distance),
            intersection);
    mask = of_kind(lookup->shape, KIND_SDF);
    if (any(mask))
        intersection = choose_intersection(
            mask, sdf_intersection(&lookup->records, registers, mask, face, rays, distance),
            intersection);
    return intersection;
}

/* How far above its face a smooth mesh's curved surface is, on the ray's side: a blend of the
 * heights of the corners' tangent planes. */
APART Floats lift_at(const Lookup *lookup, const Intersection *intersection,
                     const Vertices *vertices, Vecs direction) {
    Corners corners = gather_corners(&lookup->records);
    const Vecs at[3] = {choose3((lookup->shape & FACE_MASK) == 1, corners.c, corners.a), corners.b,
                        corners.d};
    Vecs up =
        scale(intersection->normal, times_sign(splat(-1), dot(direction, intersection->normal)));
    Floats lift = splat(0);
    for (size_t i = 0; i < 3; i++) {
        Vecs normal = vertices->normals[i];
        Floats upright = dot(normal, up), least = 0.25F * largest_magnitude(normal) + 1e-30F;
        Floats height =
            dot(sub(at[i], intersection->point), normal) / maximum(absolute(upright), least);
        lift = mul_add(component(intersection->within, i),
                       maximum(times_sign(height, upright), splat(0)), lift);
    }
    return zero_unless(lookup->face != 0, lift);
}

/* The floats of FieldValues from `first`, which is a multiple of four, up to `end`. */
INLINE void gather_values(const Places *places, size_t first, size_t end, Fields *fields) {
    for (size_t i = first; i < end; i += 4) {
        Floats4 four = gather4(places, i * sizeof(float));
        memcpy(&fields->all[i], &four, sizeof four);
    }
}

/* Lanes of materials that have none get harmless ones. */
APART void gather_fields(const Places *records, Materials *materials) {
    static const FlatFields none = {.values = {.ior = 1, .alpha = 1}};
    Places places;
    for (int lane = 0; lane < LANES; lane++) {
        const FlatFields *own = ((const FlatMaterial *)records->at[lane])->fields;
        places.at[lane] = own ? own : &none;
    }
    size_t common = (FIELD_LAYOUTS[FIRST_EXTENDED_FIELD].first + 3) / 4 * 4;
    gather_values(&places, 0, common, &materials->fields);
    materials->traits =
        (Words)gather4(records, offsetof(FlatMaterial, traits) - 3 * sizeof(float)).w;
    materials->has_extensions = any((materials->traits & TRAIT_EXTENDED) != 0);
    if (any_extended(materials))
        gather_values(&places, common, sizeof(Fields) / sizeof(Floats), &materials->fields);
}

/* Without their maps, for materials that have their kinds. */
INLINE void gather_materials(const Places *records, bool needs_traits, Materials *materials) {
    Floats4 head = gather4(records, 0);
    materials->color = first_three(head);
    materials->amount = head.w;
    materials->has_fields = needs_traits || any(is_principled(materials));
    if (any_principled(materials)) gather_fields(records, materials);
}

/* All but the maps, which it notes. It writes in place: compilers copy and clear structs of this
 * size with slow string instructions. */
INLINE void shade_hits(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                       Registers *registers, MappedHits *mapped, Shading *hit) {
    Lookup lookup;
    look_up_hits(&lookup, world, queue, at, lanes_in_use(at, queue->count));
    Rays rays = load_rays(queue, at);
    Floats time = load_time(world, queue, at);
    for (uint32_t level = 0; level < lookup.levels; level++)
        rays_through_stacks(&lookup.stacks[level], time, &rays);

    Vecs travel = world->moves ? travel_of(&lookup, time) : grey(splat(0));
    Intersection intersection =
        intersection_at(&lookup, rays, load(&queue->distance[at]), travel, registers);
    Intersection moved_back;
    const Intersection *still =
        world->moves ? &moved_back : &intersection; /* as the shutter opens */
    if (world->moves) {
        moved_back = intersection;
        moved_back.point = sub(intersection.point, travel);
        if (has_deforming_meshes(world))
            deform_hits(&lookup, &rays, load(&queue->distance[at]), time, &intersection,
                        &moved_back);
    }
    hit->records = lookup.materials;
    hit->materials.kind = lookup.material >> MATERIAL_INDEX_BITS & (MATERIAL_TEXTURED - 1);
    gather_materials(&lookup.materials, false, &hit->materials);
    Vertices vertices;
    vertices.normal = grey(splat(0));
    vertices.uv = (Square){splat(0), splat(0)};
    Floats lift = splat(0);
    /* Any smoothed surface needs a vertex colour, if only white. */
    Mask blended = on_blended_segment(&lookup, intersection.within);
    bool has_vertices = any(lookup.face != 0), has_tints = any(has_tint(&lookup) | blended);
    if (has_vertices) {
        blend_vertices(&lookup, intersection.within, &vertices);
        lift = lift_at(&lookup, still, &vertices, rays.direction);
        hit->vertex_color = vertices.color;
    }
    if (has_tints)
        hit->vertex_color = mul(has_vertices ? vertices.color : grey(splat(1)),
                                tint_at(&lookup, intersection.within));
    if (any(blended))
        vertices.normal =
            choose3(blended, blended_normal(&lookup, blended, &intersection), vertices.normal);
    Mask textured = lookup.material >> MATERIAL_INDEX_BITS >= MATERIAL_TEXTURED;
    if (any(textured))
        note_maps(mapped, at / LANES % TAPE_VECTORS, &lookup, textured, still, &vertices, time);
    if (has_deforming_meshes(world))
        vertices.normal = turned_with_face(vertices.normal, still->normal, intersection.normal);

    for (uint32_t level = lookup.levels; level-- > 0;)
        intersection_through_stacks(&lookup.stacks[level], time, &intersection, &vertices.normal,
                                    &lift);
    if (queue->has_joints)
        intersection.ray_offset = maximum(load(&queue->joint_offset[at]), intersection.ray_offset);
    Vecs direction = load3(queue->direction, at);
    face_ray(&hit->surface, direction, &intersection, (lookup.object_space & 1) != 0, lookup.light);
    if (has_vertices || has_tints) smooth_surface(&hit->surface, direction, vertices.normal, lift);
}

INLINE void tint_by_vertices(Materials *materials, Vecs color) {
    materials->color = mul(materials->color, color);
    if (!any_principled(materials)) return;
    Vecs *emit = &materials->fields.emit;
    *emit = choose3((materials->traits & TRAIT_UNTINTED_EMIT) != 0, *emit, mul(*emit, color));
}

/* Gives each hit on a mix the part whose `turn` it is, or without that, one by its draw. Only the
 * traits tell that the books' glass fills nothing in a hollow mix. */
APART void resolve_mixes(MappedHits *mapped, const float *draws, PartsInTurn *turn,
                         Registers *registers, Shading hits[TAPE_VECTORS]) {
    Shares own, *shares = turn ? &turn->shares : &own;
    Points takers[MAX_MIX_PARTS];
    if (!turn || turn->part == 0) share_out(mapped, registers, shares);
    if (turn)
        take_turn(turn, takers);
    else
        draw_parts(shares, draws, takers);
    Points hollow = take_parts(takers, mapped, hits);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        if (lanes_of(shares->points, v))
            gather_materials(&hits[v].records, lanes_of(hollow, v) != 0, &hits[v].materials);
}

/* As shade_block. `turn` is for blend.h, and may be NULL. */
static void shade_with_parts(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                             uint32_t maps, Registers *registers, PartsInTurn *turn,
                             Shading hits[TAPE_VECTORS]) {
    if (world->outgrows_cache)
        prefetch_records(world, queue, first, first + block_points(first, queue->count));
    MappedHits mapped;
    mapped.materials.count = mapped.present = 0;
    mapped.wanted = maps;
    uint32_t vectors = (block_points(first, queue->count) + LANES - 1) / LANES;
    for (uint32_t v = 0; v < vectors; v++)
        shade_hits(world, queue, first + v * LANES, registers, &mapped, &hits[v]);
    if (mapped.present & MIX_MAP)
        resolve_mixes(&mapped, &queue->mix_draw[first], turn, registers, hits);
    if (mapped.present) apply_maps(&mapped, registers, hits);
    if (mapped.present & TANGENT_MAPS) apply_tangent_maps(&mapped, queue, first, registers, hits);
    for (uint32_t v = 0; v < vectors; v++) {
        if (!hits[v].surface.is_smoothed) continue;
        tint_by_vertices(&hits[v].materials, hits[v].vertex_color);
        const Fields *fields = &hits[v].materials.fields;
        if (any_principled(&hits[v].materials))
            keep_to_faces(&hits[v].surface, fields->transmission + fields->translucency > 0);
    }
}

/* For the block of rays from `first` on, which is a multiple of TAPE_POINTS. `maps` is the set of
 * fields whose maps are looked up. */
INLINE void shade_block(const FlatWorld *world, const RayQueue *queue, uint32_t first,
                        uint32_t maps, Registers *registers, Shading hits[TAPE_VECTORS]) {
    shade_with_parts(world, queue, first, maps, registers, NULL, hits);
}

/* For a loop through the queue's vectors, in order. `hits` holds the block that it is in. */
INLINE const Shading *shading_at(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                                 Registers *registers, Shading hits[TAPE_VECTORS]) {
    if (at % TAPE_POINTS == 0) shade_block(world, queue, at, BSDF_MAPS, registers, hits);
    return &hits[at / LANES % TAPE_VECTORS];
}
