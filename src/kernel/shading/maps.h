/* A material's maps. The hits of a block note what they need, and are then looked up together,
 * because a formula takes little longer for a block than for one vector. */
#pragma once

#include "kernel/flat/mix.h"
#include "kernel/materials/material.h"
#include "kernel/shading/anisotropy.h"

/* A hit, as all later stages see it. */
typedef struct {
    Surface surface;
    Materials materials;
    Places records;    /* each lane's FlatMaterial */
    Vecs vertex_color; /* if `surface.is_smoothed` */
} Shading;

/* Sets of fields, a bit for each. */
enum {
    ALPHA_MAP = 1 << FIELD_ALPHA,
    NORMAL_MAPS = 1 << FIELD_NORMAL | 1 << FIELD_BUMP | 1 << FIELD_COAT_NORMAL,
    ANISOTROPY_MAP = 1 << FIELD_ANISOTROPY,
    TANGENT_MAPS = NORMAL_MAPS | ANISOTROPY_MAP,
    COLOR_MAPS = 1 << FIELD_COLOR | 1 << FIELD_EMIT,
    ALL_MAPS = (1 << FIELD_COUNT) - 1,
    BSDF_MAPS = (ALL_MAPS & ~ALPHA_MAP) | MIX_MAP, /* without that, a mix stays one */
};

/* The hits that have maps. The arrays mean nothing for other points. */
typedef struct {
    Coordinates where[TAPE_VECTORS];
    TangentFrame frames[TAPE_VECTORS]; /* for the points that have one of TANGENT_MAPS */
    Patches materials;
    uint32_t wanted, present; /* the maps to look up, and those of them that any hit has */
} MappedHits;

/* On a shape that has no second set of uvs, the first stands in. */
APART void blend_extras(const Lookup *lookup, Vecs weights, Coordinates *where) {
    Vecs corners[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        Places places;
        for (int lane = 0; lane < LANES; lane++) {
            const FlatGeometry *geometry = lookup->geometries[lane];
            uint32_t vertex = vertex_at_corner(lookup, lane, corner);
            places.at[lane] =
                vertex < geometry->extra_count ? &geometry->extras[vertex] : &NO_EXTRA;
        }
        corners[corner] = first_three(gather4(&places, 0));
    }
    Vecs extra = blend(weights, corners[0], corners[1], corners[2]);
    where->second_uv =
        choose_square(absolute(extra.x) < INFINITY, (Square){extra.x, extra.y}, where->uv);
    /* So that a blend of ones is exactly 1. */
    where->vertex_alpha =
        1 - zero_unless(lookup->face != 0,
                        dot(weights, (Vecs){1 - corners[0].z, 1 - corners[1].z, 1 - corners[2].z}));
}

APART void note_maps(MappedHits *mapped, uint32_t vector, const Lookup *lookup, Mask textured,
                     const Intersection *intersection, const Vertices *vertices, Floats time) {
    uint32_t inputs = 0, present = 0;
    for (uint32_t left = bits_of(textured); left;) {
        const FlatMaterial *material = lookup->materials.at[__builtin_ctz(left)];
        uint32_t lanes = left & lanes_at(&lookup->materials, material);
        add_patch(&mapped->materials, material, (Points)lanes << vector * LANES);
        inputs |= material->inputs;
        present |= material->fields->mapped & mapped->wanted;
        left ^= lanes;
    }
    if (!present) return;
    mapped->present |= present;
    find_coordinates(lookup, bits_of(textured), intersection, vertices, inputs,
                     &mapped->where[vector]);
    if (inputs & READS_EXTRAS) blend_extras(lookup, intersection->within, &mapped->where[vector]);
    if (present & TANGENT_MAPS)
        find_tangent_frame(lookup, bits_of(textured), intersection, vertices->normal, time,
                           &mapped->frames[vector]);
    if (present & ANISOTROPY_MAP)
        note_bare_meshes(lookup, textured, vertices->uv, &mapped->frames[vector]);
}

INLINE TextureUse use_of(MaterialField field) {
    if (field == FIELD_COLOR || FIELD_LAYOUTS[field].count == 3) return AS_COLOR;
    return field == FIELD_ALPHA ? AS_ALPHA : AS_AMOUNT;
}

/* Returns the points that have this map. `values` means nothing for the others. */
INLINE Points look_up_map(const MappedHits *mapped, MaterialField field, Registers *registers,
                          Vecs values[TAPE_VECTORS]) {
    Patches textures;
    Points points = 0;
    textures.count = 0;
    for (uint32_t i = 0; i < mapped->materials.count; i++) {
        Patch patch = mapped->materials.items[i];
        const FlatTexture *map = map_of(patch.shared, field);
        add_patch(&textures, map, patch.points);
        points |= map ? patch.points : 0;
    }
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) values[v] = grey(splat(0));
    look_up_textures(&textures, mapped->where, use_of(field), registers, values);
    return points;
}

/* A texture can hold any value, so each is cut to the range that the material allows. */
INLINE void take_map_value(Materials *materials, MaterialField field, Mask chosen, Vecs value) {
    if (field == FIELD_COLOR) {
        Floats most = choose(material_only_emits(materials), splat(MOST_RADIANCE), splat(1));
        materials->color = choose3(chosen, clamp_color(value, most), materials->color);
    } else if (field == FIELD_AMOUNT) {
        Mask glass = materials->kind == MATERIAL_DIELECTRIC;
        Floats held = clamp(sum_of(value) / 3, zero_unless(glass, splat(0.01F)),
                            choose(glass, splat(100), splat(1)));
        materials->amount = choose(chosen, held, materials->amount);
    }
    FieldLayout layout = FIELD_LAYOUTS[field];
    for (uint32_t i = 0; i < layout.count; i++) {
        Floats number = layout.count == 1 ? sum_of(value) / 3 : component(value, i),
               *member = &materials->fields.all[layout.first + i];
        *member = choose(chosen, clamp(number, splat(layout.least), splat(layout.most)), *member);
    }
}

/* Those that give a field its value. */
APART void apply_maps(const MappedHits *mapped, Registers *registers, Shading hits[TAPE_VECTORS]) {
    for (uint32_t left = mapped->present & ~(uint32_t)NORMAL_MAPS; left; left &= left - 1) {
        MaterialField field = (MaterialField)__builtin_ctz(left);
        Vecs values[TAPE_VECTORS];
        Points points = look_up_map(mapped, field, registers, values);
        for (uint32_t v = 0; v < TAPE_VECTORS; v++)
            if (lanes_of(points, v))
                take_map_value(&hits[v].materials, field, mask_of_lanes(lanes_of(points, v)),
                               values[v]);
    }
}

/* The points of one material, in the block of the queue's hits from `first` on. */
typedef struct {
    const MappedHits *mapped;
    const RayQueue *queue;
    uint32_t first;
    Points points;
    const FlatFields *fields;
} MappedPatch;

/* By the maps of the base or of the coat. */
APART void tilt_normals(const MappedPatch *patch, bool of_coat, Registers *registers,
                        Shading hits[TAPE_VECTORS]) {
    const FlatTexture *const *maps = patch->fields->maps;
    const TangentFrame *frames = patch->mapped->frames;
    Vecs normals[TAPE_VECTORS];
    find_normals(maps[of_coat ? FIELD_COAT_NORMAL : FIELD_NORMAL],
                 of_coat ? NULL : maps[FIELD_BUMP], patch->points, patch->mapped->where, frames,
                 registers, normals);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        Surface *surface = &hits[v].surface;
        if (lanes_of(patch->points, v))
            tilt_normal(surface, of_coat ? &surface->coat : &surface->shading, &frames[v],
                        load3(patch->queue->direction, patch->first + v * LANES),
                        mask_of_lanes(lanes_of(patch->points, v)), normals[v]);
    }
}

APART void find_own_directions(const MappedPatch *patch, Registers *registers,
                               Shading hits[TAPE_VECTORS]) {
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(patch->points, v)) continue;
        Surface *surface = &hits[v].surface;
        open_directions(surface);
        if (patch->fields->mapped & ANISOTROPY_MAP)
            surface->tangent = choose3(mask_of_lanes(lanes_of(patch->points, v)),
                                       stretch_direction(&patch->mapped->frames[v],
                                                         hits[v].materials.fields.anisotropy_angle),
                                       surface->tangent);
    }
    if (patch->fields->maps[FIELD_COAT_NORMAL]) tilt_normals(patch, true, registers, hits);
}

/* Those that give a direction, for the block of the queue's hits from `first` on. */
APART void apply_tangent_maps(const MappedHits *mapped, const RayQueue *queue, uint32_t first,
                              Registers *registers, Shading hits[TAPE_VECTORS]) {
    for (uint32_t i = 0; i < mapped->materials.count; i++) {
        Patch each = mapped->materials.items[i];
        const FlatFields *fields = ((const FlatMaterial *)each.shared)->fields;
        if (!(fields->mapped & TANGENT_MAPS)) continue;
        MappedPatch patch = {mapped, queue, first, each.points, fields};
        if (fields->mapped & (ANISOTROPY_MAP | 1 << FIELD_COAT) || fields->values.coat > 0)
            find_own_directions(&patch, registers, hits);
        if (fields->maps[FIELD_NORMAL] || fields->maps[FIELD_BUMP])
            tilt_normals(&patch, false, registers, hits);
    }
}
