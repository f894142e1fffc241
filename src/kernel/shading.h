/* From a hit to its surface and material, whatever kind of shape each lane has. */
#pragma once

#include "kernel/coordinates.h"
#include "kernel/material.h"
#include "kernel/pair.h"
#include "kernel/sphere.h"

typedef struct {
    Surface surface;
    Materials materials;
} Shading;

/* How far each moving sphere has come. */
INLINE Vecs travel_of(const Lookup *lookup, Floats time) {
    Mask moving = of_kind(lookup->shape, KIND_MOVING_SPHERE);
    Vecs velocity = first_three(gather4(&lookup->records, offsetof(FlatMovingSphere, velocity)));
    return choose3(moving, scale(velocity, time), grey(splat(0)));
}

INLINE Contact contact_at(const Lookup *lookup, Rays rays, Floats distance, Vecs travel) {
    Contact contact = {.point = add_scaled(rays.origin, distance, rays.direction)}; /* in fog */
    Words face = lookup->shape & FACE_MASK;
    Mask mask = of_kind(lookup->shape, KIND_SPHERE) | of_kind(lookup->shape, KIND_MOVING_SPHERE);
    if (any(mask)) {
        Floats4 sphere = gather4(&lookup->records, offsetof(FlatSphere, center));
        contact = choose_contact(
            mask, sphere_contact(add(first_three(sphere), travel), sphere.w, rays, distance),
            contact);
    }
    mask = of_kind(lookup->shape, KIND_PAIR);
    if (any(mask))
        contact = choose_contact(mask, pair_contact(&lookup->records, face == 1, rays, distance),
                                 contact);
    mask = of_kind(lookup->shape, KIND_SOLID);
    if (any(mask))
        contact = choose_contact(mask, solid_contact(&lookup->records, mask, face, rays, distance),
                                 contact);
    return contact;
}

/* A texture can hold any value, so each is cut to the range that the material allows. */
APART void apply_textures(const Lookup *lookup, Contact contact, Square mesh_uv,
                          Materials *materials) {
    Coordinates where = coordinates_at(lookup, &contact, mesh_uv);
    const FlatTexture *color_maps[LANES], *amount_maps[LANES];
    Mask has_amount = {0};
    for (int i = 0; i < LANES; i++) {
        const FlatMaterial *material = lookup->materials.at[i];
        color_maps[i] = material->color_map;
        amount_maps[i] = material->amount_map;
        has_amount[i] = -(material->amount_map != NULL);
    }
    Vecs color = materials->color, amount = grey(splat(0));
    look_up_textures(color_maps, &where, true, &color);
    look_up_textures(amount_maps, &where, false, &amount);
    Floats most = choose(materials->kind == MATERIAL_LIGHT, splat(1e20F), splat(1));
    materials->color = (Vecs){clamp(color.x, splat(0), most), clamp(color.y, splat(0), most),
                              clamp(color.z, splat(0), most)};
    Mask glass = materials->kind == MATERIAL_DIELECTRIC;
    Floats held = clamp(sum_of(amount) / 3, zero_unless(glass, splat(0.01F)),
                        choose(glass, splat(100), splat(1)));
    materials->amount = choose(has_amount, held, materials->amount);
}

INLINE Materials materials_at(const Lookup *lookup) {
    Floats4 flat = gather4(&lookup->materials, 0);
    return (Materials){lookup->material >> REF_INDEX_BITS & (MATERIAL_TEXTURED - 1),
                       first_three(flat), flat.w};
}

INLINE Shading shade_hits(const FlatWorld *world, const RayQueue *queue, uint32_t at, Mask live) {
    Lookup lookup;
    look_up_hits(&lookup, world, queue, at, live);
    Rays rays = load_rays(queue, at);
    Floats time = load_time(world, queue, at);
    for (uint32_t level = 0; level < lookup.levels; level++)
        chain_rays_inward(&lookup.chains[level], time, &rays);

    Vecs travel = world->moves ? travel_of(&lookup, time) : grey(splat(0));
    Contact contact = contact_at(&lookup, rays, load(&queue->distance[at]), travel);
    Materials materials = materials_at(&lookup);
    Vertices vertices = {0};
    bool has_vertices = any(lookup.face != 0);
    if (has_vertices) blend_vertices(&lookup, contact.within, &vertices);
    if (any(lookup.material >> REF_INDEX_BITS >= MATERIAL_TEXTURED))
        apply_textures(
            &lookup,
            (Contact){sub(contact.point, travel), contact.normal, contact.margin, contact.within},
            vertices.uv, &materials);
    if (has_vertices) materials.color = mul(materials.color, vertices.color);

    for (uint32_t level = lookup.levels; level-- > 0;)
        chain_contact_outward(&lookup.chains[level], time, &contact, &vertices.normal);
    Vecs direction = load3(queue->direction, at);
    Surface surface = surface_facing(direction, &contact, (lookup.frame & 1) != 0, lookup.light);
    if (has_vertices) smooth_surface(&surface, direction, vertices.normal);
    return (Shading){surface, materials};
}
