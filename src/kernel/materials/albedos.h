/* How much light a rough surface passes on after one microfacet. The rest meets a second
 * microfacet, and the principled material makes up for it. tools/integrate_albedos.lua writes the
 * tables. */
#pragma once

#include "kernel/flat/material.h"
#include "kernel/lanes/vectors.h"

/* Glass of index 1 would have no half vector to refract about. */
#define LEAST_IOR 1.001F

/* Smoother sheen is only a line along the outline. */
#define LEAST_SHEEN_ROUGHNESS 0.07F

/* With 13 indices, one falls next to 1.5. */
enum { ALBEDO_IORS = 13, ALBEDO_ROUGHNESSES = 16, ALBEDO_COSINES = 16 };
enum { ALBEDOS_PER_SIDE = ALBEDO_IORS * ALBEDO_ROUGHNESSES * ALBEDO_COSINES };
enum { FACING_STEPS = 8, FACING_COSINES = 10 };
enum { SHEEN_ROUGHNESSES = 16, SHEEN_COSINES = 24 };

/* In thousandths, and in the order of the structs below. */
extern const float ALBEDOS[2 * ALBEDOS_PER_SIDE][4];
extern const float MICROFACET_FACINGS[FACING_STEPS * FACING_STEPS * FACING_STEPS * FACING_COSINES]
                                     [4];
extern const float SHEEN_ALBEDOS[SHEEN_ROUGHNESSES * SHEEN_COSINES][4];

typedef struct {
    Floats mirror;  /* if the microfacets reflect everything */
    Floats gloss;   /* what a dielectric reflects, from outside */
    Floats glass;   /* what it reflects and refracts, from the view's side */
    Floats passing; /* the share of its haze that leaves on the far side */
} Albedos;

/* Two microfacets that stand for all those that reflect a view, so that any Fresnel term's albedo
 * takes two evaluations. */
typedef struct {
    Floats mirror;
    Floats turns[2]; /* each one's cosine to the view, less that of the surface */
    Floats share;    /* of the second */
} Facings;

typedef struct {
    Floats place; /* in 0..1 */
    uint32_t entries;
} TableAxis;

/* In the table that begins at entry `first`. Its neighbours lie along the first axis. */
INLINE Floats4 interpolate_table(const float (*table)[4], Words first, const TableAxis *axes,
                                 size_t count) {
    Floats beyond[4];
    uint32_t strides[4], stride = 1;
    for (size_t i = 0; i < count; stride *= axes[i++].entries) {
        Floats place = clamp(axes[i].place, splat(0), splat(1)) * (float)(axes[i].entries - 1);
        Floats below = minimum(round_down(place), splat((float)(axes[i].entries - 2)));
        beyond[i] = place - below;
        strides[i] = stride;
        first += to_words(below) * stride;
    }
    Places places = places_in(table, sizeof *table, first);
    Floats4 sum = {0};
#pragma GCC unroll 16
    for (size_t corner = 0; corner < 1U << count; corner++) {
        Floats share = splat(1e-3F);
        size_t offset = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            share *= corner >> i & 1 ? beyond[i] : 1 - beyond[i];
            offset += (corner >> i & 1) * strides[i];
        }
        Floats4 entry = gather4(&places, offset * sizeof *table);
        sum = (Floats4){mul_add(share, entry.x, sum.x), mul_add(share, entry.y, sum.y),
                        mul_add(share, entry.z, sum.z), mul_add(share, entry.w, sum.w)};
    }
    return sum;
}

/* Roots crowd the entries toward grazing angles and low indices, where the albedos change fast. */
APART Albedos albedos_at(Floats ior, Floats roughness, Floats cosine, Mask is_inside) {
    Floats contrast = (ior - LEAST_IOR) / (ior + 1) * ((MOST_IOR + 1) / (MOST_IOR - LEAST_IOR));
    const TableAxis axes[] = {{square_root(cosine), ALBEDO_COSINES},
                              {roughness, ALBEDO_ROUGHNESSES},
                              {square_root(contrast), ALBEDO_IORS}};
    Floats4 found = interpolate_table(ALBEDOS, (Words)is_inside & ALBEDOS_PER_SIDE, axes, 3);
    return (Albedos){found.x, found.y, found.z, found.w};
}

/* `aside` is the view's component along the grooves of anisotropy. Sharp grooves heed only the rest
 * of the view, so the axes are the cosine and the size of that. */
APART Facings facings_at(Floats roughness, Floats anisotropy, Floats cosine, Floats aside) {
    Floats size = square_root(maximum(1 - aside * aside, cosine * cosine));
    const TableAxis axes[] = {{square_root(cosine / size), FACING_COSINES},
                              {square_root(size), FACING_STEPS},
                              {anisotropy, FACING_STEPS},
                              {roughness, FACING_STEPS}};
    Floats4 found = interpolate_table(MICROFACET_FACINGS, splat_word(0), axes, 4);
    return (Facings){found.x, {found.y, found.z}, found.w};
}

INLINE Floats sheen_albedo(Floats roughness, Floats cosine) {
    Floats above_least = (roughness - LEAST_SHEEN_ROUGHNESS) / (1 - LEAST_SHEEN_ROUGHNESS);
    const TableAxis axes[] = {{square_root(cosine), SHEEN_COSINES},
                              {square_root(above_least), SHEEN_ROUGHNESSES}};
    return interpolate_table(SHEEN_ALBEDOS, splat_word(0), axes, 2).x;
}
