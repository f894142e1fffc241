/* How much light a rough surface passes on after one microfacet. The rest meets a second
 * microfacet, and the principled material makes up for it. tools/integrate_albedos.lua writes the
 * table. */
#pragma once

#include "kernel/flat/material.h"
#include "kernel/lanes/vectors.h"

/* Glass of index 1 would have no half vector to refract about. */
#define LEAST_IOR 1.001F

/* With 13 indices, one falls next to 1.5. */
enum { ALBEDO_IORS = 13, ALBEDO_ROUGHNESSES = 16, ALBEDO_COSINES = 16 };

/* In thousandths, and in the order of Albedos. */
extern const float ALBEDOS[ALBEDO_IORS * ALBEDO_ROUGHNESSES * ALBEDO_COSINES][4];

typedef struct {
    Floats mirror;            /* if the microfacets reflect everything */
    Floats gloss;             /* what a dielectric reflects, from outside */
    Floats entering, leaving; /* what it reflects and refracts, from outside and from inside */
} Albedos;

/* Of a value in 0..1: the entry below it, and how far it is from there to the next. */
INLINE Words entry_below(Floats value, int entries, Floats *beyond) {
    Floats place = clamp(value, splat(0), splat(1)) * (float)(entries - 1);
    Floats below = minimum(round_down(place), splat((float)(entries - 2)));
    *beyond = place - below;
    return to_words(below);
}

/* Roots crowd the entries toward grazing angles and low indices, where the albedos change fast. */
APART Albedos albedos_at(Floats ior, Floats roughness, Floats cosine) {
    enum { ROW = ALBEDO_COSINES, PAGE = ROW * ALBEDO_ROUGHNESSES };
    Floats contrast = (ior - LEAST_IOR) / (ior + 1) * ((MOST_IOR + 1) / (MOST_IOR - LEAST_IOR));
    Floats x, y, z;
    Words first = entry_below(square_root(cosine), ALBEDO_COSINES, &x) +
                  entry_below(roughness, ALBEDO_ROUGHNESSES, &y) * ROW +
                  entry_below(square_root(contrast), ALBEDO_IORS, &z) * PAGE;
    Places places = places_in(ALBEDOS, sizeof *ALBEDOS, first);
    Albedos sum = {0};
    for (size_t corner = 0; corner < 8; corner++) {
        size_t right = corner & 1, up = corner >> 1 & 1, back = corner >> 2;
        Floats4 entry = gather4(&places, (right + up * ROW + back * PAGE) * sizeof *ALBEDOS);
        Floats share = (right ? x : 1 - x) * (up ? y : 1 - y) * (back ? z : 1 - z) * 1e-3F;
        sum =
            (Albedos){mul_add(share, entry.x, sum.mirror), mul_add(share, entry.y, sum.gloss),
                      mul_add(share, entry.z, sum.entering), mul_add(share, entry.w, sum.leaving)};
    }
    return sum;
}
