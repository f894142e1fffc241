/* Path guiding: some of a matte surface's rays are drawn from where its region's light has been
 * found to come from. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/direction_bins.h"
#include "kernel/flat/guide.h"
#include "kernel/paths.h"
#include "kernel/photons/partition.h"

/* Deeper in fog, the many bounces would multiply their weights up. */
#define GUIDED_FOG_BOUNCES 2.0F

typedef struct {
    Mask applies;
    Words cell, region;
    Floats share, worth, shadow_worth, dimness; /* as in Region */

    Floats offered; /* see RegionSum */

    /* Once a direction has been drawn. */
    Words bin;
    Floats boost; /* its pdf over that of the BSDF alone */
} Guidance;

INLINE Words cell_along(const FlatGuide *guide, Vecs point, size_t axis) {
    Floats place = (component(point, axis) - guide->center[axis]) * (1 / guide->radius[axis]);
    place /= square_root(mul_add(place, place, splat(1)));
    return to_words(clamp((place + 1) * (0.5F * GUIDE_SIDE), splat(0), splat(GUIDE_SIDE - 1)));
}

INLINE Words cell_of(const FlatGuide *guide, const Surface *surface) {
    Vecs normal = surface->smooth, size = magnitudes(normal);
    Floats most = largest(size);
    Mask is_x = size.x == most, is_y = size.y == most;
    Words cell =
        choose_words(is_x, splat_word(0), choose_words(is_y, splat_word(2), splat_word(4))) +
        ((Words)choose(is_x, normal.x, choose(is_y, normal.y, normal.z)) >> 31);
    cell = choose_words(most > 0, cell, splat_word(FACINGS - 1));
    for (size_t axis = 0; axis < 3; axis++)
        cell = cell * GUIDE_SIDE + cell_along(guide, surface->point, axis);
    return cell;
}

/* The share of a BSDF's samples that are spread too widely to find anything. */
INLINE Floats matte_share(const Bsdf *bsdf) {
    const Materials *materials = bsdf->materials;
    Floats share =
        choose(materials->kind == MATERIAL_METAL, materials->amount * materials->amount, splat(1));
    share =
        choose(materials->kind == MATERIAL_FOG, 1 - materials->amount * materials->amount, share);
    if (!any_principled(materials)) return share;
    const Layers *layers = &bsdf->layers;
    Floats wide = minimum(2 * layers->base.width, splat(1));
    return choose(is_principled(materials),
                  layers->diffuse_chance + layers->base_chance * wide * wide, share);
}

INLINE void find_guidance(const FlatGuide *guide, const Paths *paths, const Bsdf *bsdf, Mask live,
                          Guidance *guidance) {
    Mask applies = guidance->applies =
        live & bsdf_is_rough(bsdf) & ~bsdf_is_translucent(bsdf) & ~is_caster(bsdf->materials) &
        ((bsdf->materials->kind != MATERIAL_FOG) | (paths->fog_bounces < GUIDED_FOG_BOUNCES));
    Words cell = guidance->cell = cell_of(guide, bsdf->surface), region;
    for (int lane = 0; lane < LANES; lane++) region[lane] = guide->cells[cell[lane]];
    Places places = places_in(guide->regions, sizeof(Region), region);
    Floats4 learned = gather4(&places, 0);
    guidance->region = region;
    guidance->offered = splat(0);
    guidance->share = zero_unless(applies, learned.x * matte_share(bsdf));
    guidance->worth = learned.y;
    guidance->shadow_worth = learned.z;
    guidance->dimness = learned.w;
}

INLINE Vecs draw_guided(const FlatGuide *guide, Words region, Square at) {
    Floats place = clamp(at.u * QUANTILES, splat(0), splat(QUANTILES - 0x1p-10F));
    Words quantile = to_words(place), bin;
    for (int lane = 0; lane < LANES; lane++)
        bin[lane] = guide->distributions[region[lane]].bins[quantile[lane]];
    return direction_in_bin(bin, (Square){fraction(place), at.v});
}

INLINE Floats guided_pdf(const FlatGuide *guide, Vecs direction, Guidance *guidance) {
    Floats pdf;
    Words bin = guidance->bin = bin_of(direction, &pdf), count;
    for (int lane = 0; lane < LANES; lane++)
        count[lane] = guide->distributions[guidance->region[lane]].counts[bin[lane]];
    return pdf * to_floats(count) * (1.0F / QUANTILES);
}

/* As bsdf_sample. The sample's pdf stays the BSDF's own, as next-event estimation has it, so their
 * MIS weights still add up to 1. */
INLINE BsdfSample sample_guided(const FlatGuide *guide, const Bsdf *bsdf, Square at, Floats choice,
                                Guidance *guidance) {
    Floats share = guidance->share;
    Mask is_guided = choose_with(share, &at.u);
    BsdfSample sample = draw_lobes(bsdf, at, choice);
    sample.direction =
        choose3(is_guided, draw_guided(guide, guidance->region, at), sample.direction);
    sample.weight = choose3(
        is_guided, choose3(is_principled(bsdf->materials), grey(splat(1)), bsdf->materials->color),
        sample.weight);
    sample.is_delta &= ~is_guided;
    Floats pdf = guided_pdf(guide, sample.direction, guidance);
    weigh_sample(bsdf, &sample);
    Floats ratio =
        zero_unless((share > 0) & ~sample.is_delta, pdf / maximum(sample.pdf, splat(1e-20F)));
    guidance->boost = mul_add(share, ratio, 1 - share);
    sample.weight =
        scale(sample.weight, zero_unless(~is_guided | (sample.pdf > 0), 1 / guidance->boost));
    return sample;
}
