/* Mixes of materials. A hit on one becomes a hit on one of its parts, so nothing later needs to
 * know. A path draws that part by its share, which is the mix of their BSDFs in the mean. What must
 * not be left to chance takes them in turn; see blend.h. */
#pragma once

#include "kernel/flat/mix.h"
#include "kernel/shading/maps.h"

/* For a block: the share of rays that meets each part, which counts the part's alpha. */
typedef struct {
    Points points;  /* that are on mixes. The others have no shares */
    uint32_t count; /* of the parts of the largest */
    Floats of[MAX_MIX_PARTS][TAPE_VECTORS], alpha[TAPE_VECTORS]; /* the second is their sum */
} Shares;

INLINE const FlatMix *mix_of_patch(const Patch *patch) {
    return ((const FlatMaterial *)patch->shared)->fields->mix;
}

/* From 0 to 1, where `shares` has any of the points. Elsewhere a map is not looked up. */
INLINE void find_amounts(const MappedHits *mapped, Points points, const Floats *shares,
                         const FlatTexture *map, float amount, TextureUse use, Registers *registers,
                         Floats amounts[TAPE_VECTORS]) {
    Vecs values[TAPE_VECTORS];
    Points needed = 0;
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        values[v] = grey(splat(amount));
        needed |= points_of(shares[v] > 0, v);
    }
    Patches textures;
    textures.count = 0;
    add_patch(&textures, map, points & needed);
    look_up_textures(&textures, mapped->where, use, registers, values);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        amounts[v] = clamp(sum_of(values[v]) / 3, splat(0), splat(1));
}

INLINE void scale_shares(Floats *shares, Points points, const Floats *amounts, bool by_rest) {
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        shares[v] *= choose(mask_of_lanes(lanes_of(points, v)),
                            by_rest ? 1 - amounts[v] : amounts[v], splat(1));
}

static void share_out_mix(const MappedHits *mapped, const FlatMix *mix, Points points,
                          Registers *registers, Shares *shares) {
    for (; shares->count < mix->count; shares->count++)
        memset(shares->of[shares->count], 0, sizeof *shares->of);
    for (uint32_t i = 0; i < mix->count; i++)
        for (uint32_t v = 0; v < TAPE_VECTORS; v++)
            shares->of[i][v] += zero_unless(mask_of_lanes(lanes_of(points, v)), splat(1));
    Floats amounts[TAPE_VECTORS];
    for (const MixSplit *split = mix->splits; split + 1 < mix->splits + mix->count; split++) {
        find_amounts(mapped, points, shares->of[split->first], split->map, split->amount, AS_AMOUNT,
                     registers, amounts);
        for (uint32_t i = split->first; i < split->end; i++)
            scale_shares(shares->of[i], points, amounts, i < split->middle);
    }
    for (uint32_t i = 0; i < mix->count; i++) {
        const FlatFields *fields = &mix->parts[i].fields;
        if (!(mix->parts[i].material.traits & TRAIT_CUTOUT)) continue;
        find_amounts(mapped, points, shares->of[i], fields->maps[FIELD_ALPHA], fields->values.alpha,
                     AS_ALPHA, registers, amounts);
        scale_shares(shares->of[i], points, amounts, false);
    }
}

APART void share_out(const MappedHits *mapped, Registers *registers, Shares *shares) {
    shares->points = shares->count = 0;
    const Patches *all = &mapped->materials;
    for (const Patch *patch = all->items; patch < all->items + all->count; patch++) {
        if (!mix_of_patch(patch)) continue;
        shares->points |= patch->points;
        share_out_mix(mapped, mix_of_patch(patch), patch->points, registers, shares);
    }
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        shares->alpha[v] = splat(0);
        for (uint32_t i = 0; i < shares->count; i++) shares->alpha[v] += shares->of[i][v];
    }
}

/* Where no part has an alpha, rounding must not leave a gap. */
INLINE Floats alpha_of_mixes(const Shares *shares, uint32_t vector) {
    return choose(shares->alpha[vector] > 0.99999F, splat(1), shares->alpha[vector]);
}

/* For each part, the points that take it. `draws` has a number for each point. */
INLINE void draw_parts(const Shares *shares, const float *draws, Points takers[MAX_MIX_PARTS]) {
    memset(takers, 0, shares->count * sizeof *takers);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++) {
        if (!lanes_of(shares->points, v)) continue;
        Floats left = load(&draws[v * LANES]) * shares->alpha[v];
        Words part = splat_word(0);
        for (uint32_t i = 0; i < shares->count; left -= shares->of[i++][v])
            part = choose_words((shares->of[i][v] > 0) & (left >= 0), splat_word(i), part);
        for (uint32_t i = 0; i < shares->count; i++) takers[i] |= points_of(part == i, v);
    }
}

INLINE void take_part(const MixPart *part, Points points, MappedHits *mapped,
                      Shading hits[TAPE_VECTORS]) {
    if (part->fields.mapped && points) {
        add_patch(&mapped->materials, &part->material, points);
        mapped->present |= part->fields.mapped & mapped->wanted;
    }
    for (; points; points &= points - 1) {
        uint32_t point = (uint32_t)__builtin_ctzll(points);
        hits[point / LANES].records.at[point % LANES] = &part->material;
        hits[point / LANES].materials.kind[point % LANES] = part->kind;
    }
}

/* Puts those parts in the place of the mixes, in the hits' kinds and records and among the maps to
 * look up. Returns the points whose mixes are hollow. */
APART Points take_parts(const Points takers[MAX_MIX_PARTS], MappedHits *mapped,
                        Shading hits[TAPE_VECTORS]) {
    Patches before = mapped->materials;
    Points hollow = 0;
    mapped->materials.count = mapped->present = 0;
    for (const Patch *patch = before.items; patch < before.items + before.count; patch++) {
        const FlatFields *fields = ((const FlatMaterial *)patch->shared)->fields;
        const FlatMix *mix = fields->mix;
        if (!mix) {
            add_patch(&mapped->materials, patch->shared, patch->points);
            mapped->present |= fields->mapped & mapped->wanted;
            continue;
        }
        for (uint32_t i = 0; i < mix->count; i++)
            take_part(&mix->parts[i], patch->points & takers[i], mapped, hits);
        if (mix->is_hollow) hollow |= patch->points;
    }
    return hollow;
}

/* The parts of a block's mixes, one after another. */
typedef struct {
    uint32_t part;
    Shares shares;
    Shading hits[TAPE_VECTORS]; /* for the points at which that part has a share */
} PartsInTurn;

INLINE void take_turn(const PartsInTurn *turn, Points takers[MAX_MIX_PARTS]) {
    memset(takers, 0, turn->shares.count * sizeof *takers);
    for (uint32_t v = 0; v < TAPE_VECTORS; v++)
        takers[turn->part] |= points_of(turn->shares.of[turn->part][v] > 0, v);
}
