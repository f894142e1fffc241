/* A material's maps. The hits of a block note what they need, and are then painted together,
 * because a formula takes little longer for a block than for one vector. */
#pragma once

#include "kernel/shading/hit.h"
#include "kernel/shading/normal_mapping.h"

/* The hits that have maps. The arrays mean nothing for other points. */
typedef struct {
    Coordinates where[TAPE_VECTORS];
    Vecs tints[TAPE_VECTORS];          /* the colours of a mesh's vertices */
    TangentFrame frames[TAPE_VECTORS]; /* for the points that have a normal or bump map */
    Patches materials;
    bool with_normal_mapping;
    bool is_layered; /* some hit is principled, with maps or without */
} MappedHits;

INLINE bool has_normal_mapping(const FlatMaterial *material) {
    const FlatPrincipled *more = material->principled;
    return more && (more->maps[FIELD_NORMAL] || more->maps[FIELD_BUMP]);
}

APART void note_textures(MappedHits *mapped_hits, uint32_t vector, const Lookup *lookup,
                         Mask textured, const Intersection *intersection, const Vertices *vertices,
                         Floats time) {
    uint32_t inputs = 0;
    bool some_normal_mapping = false;
    for (uint32_t left = bits_of(textured); left;) {
        const FlatMaterial *material = lookup->materials.at[__builtin_ctz(left)];
        uint32_t lanes = left & lanes_at(&lookup->materials, material);
        add_patch(&mapped_hits->materials, material, (Points)lanes << vector * LANES);
        inputs |= material->inputs;
        some_normal_mapping |= has_normal_mapping(material);
        left ^= lanes;
    }
    mapped_hits->tints[vector] = choose3(lookup->face != 0, vertices->color, grey(splat(1)));
    find_coordinates(lookup, bits_of(textured), intersection, vertices, inputs,
                     &mapped_hits->where[vector]);
    if (mapped_hits->with_normal_mapping && some_normal_mapping)
        find_tangent_frame(lookup, bits_of(textured), intersection, vertices->normal, time,
                           &mapped_hits->frames[vector]);
}

/* A material's maps are those of the PrincipledFields, and these. */
enum { MAP_COLOR = FIELD_COUNT, MAP_AMOUNT };

INLINE const FlatTexture *map_of(const FlatMaterial *material, uint32_t which) {
    if (which == MAP_COLOR) return material->color_map;
    if (which == MAP_AMOUNT) return material->amount_map;
    return material->principled ? material->principled->maps[which] : NULL;
}

/* Gives each texture that serves as this map its points. Returns them all. */
INLINE Points sort_by_map(const MappedHits *mapped_hits, uint32_t which, Patches *textures) {
    Points mapped = 0;
    textures->count = 0;
    for (uint32_t i = 0; i < mapped_hits->materials.count; i++) {
        Patch patch = mapped_hits->materials.items[i];
        const FlatTexture *map = map_of(patch.shared, which);
        if (!map) continue;
        add_patch(textures, map, patch.points);
        mapped |= patch.points;
    }
    return mapped;
}

/* Returns the points that have this map. `values` means nothing for the others. */
INLINE Points look_up_map(const MappedHits *mapped_hits, uint32_t which, Registers *registers,
                          Vecs values[TAPE_VECTORS]) {
    Patches textures;
    Points mapped = sort_by_map(mapped_hits, which, &textures);
    if (!mapped) return 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) values[v] = grey(splat(0));
    TextureUse use = which == MAP_COLOR || which == FIELD_EMIT ? AS_COLOR : AS_AMOUNT;
    look_up_textures(&textures, mapped_hits->where, use, registers, values);
    return mapped;
}

/* A texture can hold any value, so each is cut to the range that the material allows. */
INLINE void take_color(Materials *materials, Mask mapped, Vecs color, Vecs tint) {
    Floats most = choose(materials->kind == MATERIAL_LIGHT, splat(MOST_RADIANCE), splat(1));
    materials->color = choose3(mapped, mul(clamp_color(color, most), tint), materials->color);
}

INLINE void take_amount(Materials *materials, Mask mapped, Vecs amount) {
    Mask glass = materials->kind == MATERIAL_DIELECTRIC;
    Floats held = clamp(sum_of(amount) / 3, zero_unless(glass, splat(0.01F)),
                        choose(glass, splat(100), splat(1)));
    materials->amount = choose(mapped, held, materials->amount);
}

APART void apply_textures(const MappedHits *mapped_hits, Registers *registers,
                          Shading hits[TAPE_VECTORS]) {
    Vecs values[TAPE_VECTORS];
    Points mapped = look_up_map(mapped_hits, MAP_COLOR, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        if (lanes_of(mapped, v))
            take_color(&hits[v].materials, mask_of_lanes(lanes_of(mapped, v)), values[v],
                       mapped_hits->tints[v]);
    mapped = look_up_map(mapped_hits, MAP_AMOUNT, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        if (lanes_of(mapped, v))
            take_amount(&hits[v].materials, mask_of_lanes(lanes_of(mapped, v)), values[v]);
}

/* For the block of the queue's hits from `first` on. */
APART void apply_normal_mapping(const MappedHits *mapped_hits, const RayQueue *queue,
                                uint32_t first, Registers *registers, Shading hits[TAPE_VECTORS]) {
    for (uint32_t i = 0; i < mapped_hits->materials.count; i++) {
        const FlatMaterial *material = mapped_hits->materials.items[i].shared;
        if (!has_normal_mapping(material)) continue;
        Points points = mapped_hits->materials.items[i].points;
        const FlatTexture *const *maps = material->principled->maps;
        Vecs normals[TAPE_VECTORS];
        find_normals(maps[FIELD_NORMAL], maps[FIELD_BUMP], points, mapped_hits->where,
                     mapped_hits->frames, registers, normals);
        for (uint32_t v = 0; v < TAPE_VECTORS; v++)
            if (lanes_of(points, v))
                tilt_surface(&hits[v].surface, &mapped_hits->frames[v],
                             load3(queue->direction, first + v * LANES),
                             mask_of_lanes(lanes_of(points, v)), normals[v]);
    }
}
