/* A material's maps. The hits of a block note what they need, and are then painted together,
 * because a formula takes little longer for a block than for one vector. */
#pragma once

#include "kernel/coordinates.h"
#include "kernel/material.h"

typedef struct {
    Surface surface;
    Materials materials;
} Shading;

/* The other fields mean something only for the points that are textured. */
typedef struct {
    Points textured;
    Places materials[TAPE_VECTORS];
    Coordinates where[TAPE_VECTORS];
    Vecs tints[TAPE_VECTORS]; /* the colours of a mesh's vertices */
} Canvas;

APART void note_textures(Canvas *canvas, uint32_t vector, const Lookup *lookup, Mask textured,
                         const Contact *contact, const Vertices *vertices) {
    uint32_t inputs = 0;
    for (int i = 0; i < LANES; i++)
        inputs |= ((const FlatMaterial *)lookup->materials.at[i])->inputs;
    canvas->tints[vector] = choose3(lookup->face != 0, vertices->color, grey(splat(1)));
    canvas->textured |= points_of(textured, vector);
    canvas->materials[vector] = lookup->materials;
    canvas->where[vector] = coordinates_at(lookup, contact, vertices, inputs);
}

/* For the map at this offset in a FlatMaterial. Returns the points that have one. */
INLINE Points look_up_map(const Canvas *canvas, size_t offset, bool as_color, Registers *registers,
                          Vecs values[TAPE_VECTORS]) {
    const FlatTexture *maps[TAPE_POINTS];
    Points mapped = 0;
    for (Points left = canvas->textured; left; left &= left - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(left);
        maps[i] =
            *(const FlatTexture *const *)((const char *)canvas->materials[i / LANES].at[i % LANES] +
                                          offset);
        if (maps[i]) mapped |= left & -left;
    }
    look_up_textures(maps, mapped, canvas->where, as_color, registers, values);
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

APART void apply_textures(const Canvas *canvas, Registers *registers, Shading hits[TAPE_VECTORS]) {
    Vecs values[TAPE_VECTORS];
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) values[v] = grey(splat(0));
    Points mapped = look_up_map(canvas, offsetof(FlatMaterial, color_map), true, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        if (lanes_of(mapped, v))
            take_color(&hits[v].materials, mask_of_lanes(lanes_of(mapped, v)), values[v],
                       canvas->tints[v]);
    mapped = look_up_map(canvas, offsetof(FlatMaterial, amount_map), false, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        if (lanes_of(mapped, v))
            take_amount(&hits[v].materials, mask_of_lanes(lanes_of(mapped, v)), values[v]);
}
