/* Looking up textures for a block of points, whichever each point has. */
#pragma once

#include "kernel/textures/patches.h"
#include "kernel/textures/tape.h"

/* A place on a shape, in the coordinates of its constructor. */
typedef struct {
    Vecs point;
    Vecs normal; /* unit and outward, or zero in fog */
    Square uv;
    Square second_uv; /* this and the next only where a texture reads them */
    Floats vertex_alpha;
} Coordinates;

/* Stripes across z, stirred by turbulence, as in the book. */
INLINE Vecs marble(const FlatTexture *texture, Vecs p) {
    Floats phase = texture->scale * p.z + 10 * absolute(fractal_noise(p, 7));
    return grey(0.5F + 0.5F * turned_by(phase * (0.5F / PI)).y);
}

INLINE Mask is_odd_cell(const FlatTexture *texture, Vecs p) {
    Vecs cell = scale(p, splat(texture->scale));
    return fraction(0.5F * (round_down(cell.x) + round_down(cell.y) + round_down(cell.z))) > 0;
}

/* For a checker, or noise. Returns the points that lie in a checker's odd cells. */
INLINE Points paint_pattern(const FlatTexture *texture, Points points, const Coordinates *where,
                            Vecs *colors) {
    Points odd_points = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        Mask chosen = mask_of_lanes(lanes_of(points, v));
        Vecs found;
        if (texture->kind == TEXTURE_CHECKER) {
            Mask odd = is_odd_cell(texture, where[v].point);
            found = choose3(odd, splat3(texture->colors[1]), splat3(texture->colors[0]));
            odd_points |= points_of(odd, v);
        } else {
            found = marble(texture, where[v].point);
        }
        colors[v] = choose3(chosen, found, colors[v]);
    }
    return odd_points;
}

/* This and the next pack the points, so that they spend nothing on those of other textures. */
INLINE void paint_image(const FlatTexture *texture, Points points, const Coordinates *where,
                        TextureUse use, Vecs *colors) {
    float rows[3][TAPE_POINTS + LANES];
    uint32_t count = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        uint32_t bits = lanes_of(points, v);
        const Square *uv = texture->inputs & READS_SECOND_UV ? &where[v].second_uv : &where[v].uv;
        store_packed(&rows[0][count], (Words)uv->u, bits);
        store_packed(&rows[1][count], (Words)uv->v, bits);
        count += count_bits(bits);
    }
    /* The spare lanes all read one pixel, or each would wait for memory too. */
    store(&rows[0][count], splat(0));
    store(&rows[1][count], splat(0));
    for (uint32_t at = 0; at < count; at += LANES) {
        Vecs found = image_color(texture, (Square){load(&rows[0][at]), load(&rows[1][at])}, use);
        for (size_t i = 0; i < 3; i++) store(&rows[i][at], component(found, i));
    }
    for (uint32_t at = 0; points;) {
        uint32_t v = (uint32_t)__builtin_ctzll(points) / LANES, bits = lanes_of(points, v);
        Vecs found = {(Floats)unpack(load_words(&rows[0][at]), bits),
                      (Floats)unpack(load_words(&rows[1][at]), bits),
                      (Floats)unpack(load_words(&rows[2][at]), bits)};
        colors[v] = choose3(mask_of_lanes(bits), found, colors[v]);
        at += count_bits(bits);
        points ^= (Points)bits << v * LANES;
    }
}

APART void fade_by_vertices(const FlatTexture *texture, Points points, const Coordinates *where,
                            Vecs *colors) {
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(points, v)) continue;
        Floats alpha = colors[v].x * where[v].vertex_alpha;
        if (texture->vertex_cutoff > 0) alpha = step_at(texture->vertex_cutoff, alpha);
        colors[v] = choose3(mask_of_lanes(lanes_of(points, v)), grey(alpha), colors[v]);
    }
}

INLINE void paint_formula(const FlatTape *tape, Points points, const Coordinates *where,
                          Registers *registers, Vecs *colors) {
    uint32_t count = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        uint32_t bits = lanes_of(points, v);
        if (!bits) continue;
        const Coordinates *at = &where[v];
        if (tape->inputs & READS_POINT) pack_inputs(registers, RT_INPUT_X, count, at->point, bits);
        if (tape->inputs & READS_NORMAL)
            pack_inputs(registers, RT_INPUT_NX, count, at->normal, bits);
        if (tape->inputs & READS_UV) {
            Mask on_surface = dot(at->normal, at->normal) > 0;
            pack_input(registers, RT_INPUT_U, count, zero_unless(on_surface, at->uv.u), bits);
            pack_input(registers, RT_INPUT_V, count, zero_unless(on_surface, at->uv.v), bits);
        }
        count += count_bits(bits);
    }
    run_tape(tape, registers, count);
    for (uint32_t v = 0, at = 0; at < count; v++) {
        uint32_t bits = lanes_of(points, v);
        if (!bits) continue;
        colors[v] =
            choose3(mask_of_lanes(bits), unpack_result(tape, registers, at, bits), colors[v]);
        at += count_bits(bits);
    }
}

/* Replaces the colours of each texture's points, and leaves no patch. A checker hands its points on
 * to the textures of their cells, where those have one. */
APART void look_up_textures(Patches *textures, const Coordinates where[TAPE_VECTORS],
                            TextureUse use, Registers *registers, Vecs colors[TAPE_VECTORS]) {
    while (textures->count) {
        Patch patch = textures->items[--textures->count];
        const FlatTexture *texture = patch.shared;
        if (texture->kind == TEXTURE_FORMULA) {
            paint_formula(texture->tape, patch.points, where, registers, colors);
            continue;
        }
        if (texture->kind == TEXTURE_IMAGE) {
            paint_image(texture, patch.points, where, use, colors);
            if (texture->inputs & READS_VERTEX_ALPHA)
                fade_by_vertices(texture, patch.points, where, colors);
            continue;
        }
        Points odd = paint_pattern(texture, patch.points, where, colors);
        add_patch(textures, texture->cells[0], patch.points & ~odd);
        add_patch(textures, texture->cells[1], patch.points & odd);
    }
}
