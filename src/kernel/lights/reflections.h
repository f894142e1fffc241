/* The sight of the rays that leave a surface; see flat/sight.h.
 *
 * Each sight has its own part of the BSDF. A shadow ray and a path's own ray both draw one in
 * proportion to those parts, once they have their direction. So the two estimate the same sum, with
 * the MIS weights that they have anyway. It works on lanes, and touches no queue. */
#pragma once

#include "kernel/media/interface.h"
#include "kernel/photons/partition.h"

/* 1 for a lobe that is as sharp as a caster, down to 0 for one that is twice as rough. */
INLINE Floats sharpness_of(Floats roughness, float of_caster) {
    return clamp(2 - roughness / of_caster, splat(0), splat(1));
}

/* Of the BSDF's value in one direction. The second includes the first. Sheen counts as matte. */
typedef struct {
    Vecs sharp, glossy, whole;
} BsdfParts;

APART BsdfParts parts_of_bsdf(const Bsdf *bsdf, Vecs direction) {
    const Materials *materials = bsdf->materials;
    Vecs whole = eval_lobes(bsdf, direction).value,
         glossy = choose3(materials->kind == MATERIAL_METAL, whole, grey(splat(0))),
         sharp = scale(glossy, sharpness_of(materials->amount, CASTER_FUZZ));
    if (!any_principled(materials)) return (BsdfParts){sharp, glossy, whole};
    Bsdf bare = *bsdf;
    bare.layers.diffuse = bare.layers.sheen.color = grey(splat(0));
    Vecs coated = eval_lobes(&bare, direction).value;
    bare.layers.coat = splat(0);
    Vecs base = any(bsdf->layers.coat > 0) ? eval_lobes(&bare, direction).value : coated;
    const Fields *fields = &materials->fields;
    Vecs of_layers =
        add_scaled(scale(base, sharpness_of(fields->roughness, CASTER_ROUGHNESS)),
                   sharpness_of(fields->coat_roughness, CASTER_ROUGHNESS), sub(coated, base));
    return (BsdfParts){choose3(is_principled(materials), of_layers, sharp),
                       choose3(is_principled(materials), coated, glossy), whole};
}

INLINE Floats ratio_of(Floats part, Floats whole) {
    return zero_unless(whole > 0, clamp(part / whole, splat(0), splat(1)));
}

INLINE Words lesser_sight(Words a, Words b) { return choose_words(a < b, a, b); }

/* A ray's sight, and the factor on its light that goes with having drawn that. */
typedef struct {
    Words sight;
    Vecs weight;
} Sighting;

/* All lanes have at `most` that sight, and the `chosen` ones draw theirs. Those that are
 * `matte_only` can find no other light. Parts that this world cannot tell apart count as one. */
APART Sighting draw_sight(const FlatWorld *world, const Bsdf *bsdf, Vecs direction, Floats draw,
                          Words most, Mask chosen, Mask matte_only) {
    chosen &= most != SIGHT_MATTE;
    if (!any(chosen)) return (Sighting){most, grey(splat(1))};
    BsdfParts parts = parts_of_bsdf(bsdf, direction);
    if (!(world->traits & TRAIT_HIDDEN_FROM_SHADOWS)) parts.sharp = parts.glossy;
    if (!(world->traits & TRAIT_HIDDEN_FROM_REFLECTIONS)) parts.glossy = parts.sharp;
    Floats whole = sum_of(parts.whole), place = draw * whole;
    Mask is_glossy = ~matte_only & (place < sum_of(parts.glossy)),
         is_sharp = is_glossy & (place < sum_of(parts.sharp));
    Vecs part = choose3(is_glossy, choose3(is_sharp, parts.sharp, sub(parts.glossy, parts.sharp)),
                        sub(parts.whole, parts.glossy));
    Floats chance = choose(matte_only, splat(1), ratio_of(sum_of(part), whole));
    Vecs share = {ratio_of(part.x, parts.whole.x), ratio_of(part.y, parts.whole.y),
                  ratio_of(part.z, parts.whole.z)};
    Words drawn = choose_words(is_sharp, splat_word(SIGHT_SHARP), (Words)is_glossy & SIGHT_BLURRED);
    return (Sighting){
        choose_words(chosen, lesser_sight(most, drawn), most),
        choose3(chosen, scale(share, zero_unless(chance > 0, 1 / chance)), grey(splat(1)))};
}

/* The most that the next ray can have. One that a caster sends on from a receiver finds a caustic.
 */
INLINE Words sight_left(const Paths *paths, Mask is_cast) {
    return choose_words(is_cast & (paths->history == HISTORY_RECEIVED), splat_word(SIGHT_MATTE),
                        paths->sight & SIGHT_MASK);
}

/* A ray must find its way out of the hidden solids that it is in, which are its `media`. But from a
 * thing that lies in one, such as the bed of a pool, light is not blocked by what casts no shadow.
 */
INLINE Words traits_in_sight(const Bsdf *bsdf, Words media) {
    return media & choose_words(bounds_medium(bsdf->materials), splat_word(TRAITS_OF_HIDING),
                                splat_word(HIDDEN_FROM_VIEW));
}

/* Whether a ray starts in a solid that is not there for it. */
INLINE Mask escapes_media(Words sight, Words media) {
    return ((sight & SIGHT_MASK) <= SIGHT_BLURRED) &
           ((media & ~sight & TRAIT_HIDDEN_FROM_SHADOWS) != 0);
}

/* For the shadow rays, and for the path's own. */
INLINE Square draws_of_sight(const Paths *paths, uint32_t depth) {
    return sample_2d(sampler_of(paths), depth, DIM_SIGHT);
}

/* For shadow rays that start in these `media`, toward lights with these `flags`. */
INLINE void give_sight(const FlatWorld *world, const Paths *paths, const Bsdf *bsdf, Words media,
                       Words flags, uint32_t depth, ShadowRays *shadows) {
    Words in_sight = traits_in_sight(bsdf, media);
    Sighting drawn =
        draw_sight(world, bsdf, shadows->rays.direction, draws_of_sight(paths, depth).u,
                   sight_left(paths, is_caster(bsdf->materials)), ~(Mask){0},
                   (flags & ~in_sight & TRAIT_HIDDEN_FROM_REFLECTIONS) != 0);
    shadows->sight = drawn.sight | in_sight;
    shadows->contribution = mul(shadows->contribution, drawn.weight);
}

/* For paths that have just followed their samples. In most worlds all bounces are alike. */
INLINE void narrow_sight(const FlatWorld *world, const Bsdf *bsdf, const BsdfSample *sample,
                         uint32_t depth, Paths *paths) {
    paths->sight = choose_words(bsdf->is_null, paths->sight,
                                lesser_sight(paths->sight & SIGHT_MASK, splat_word(SIGHT_SHARP)));
    if (!tells_reflections_apart(world)) return;
    Words most = sight_left(paths, is_cast(bsdf, sample) & ~sample->is_straight);
    Sighting drawn = draw_sight(world, bsdf, sample->direction, draws_of_sight(paths, depth).v,
                                most, ~sample->is_delta, (Mask){0});
    paths->sight = drawn.sight | traits_in_sight(bsdf, paths->media);
    paths->throughput = mul(paths->throughput, drawn.weight);
    Mask escapes = escapes_media(paths->sight, paths->media);
    paths->media &= (Words)~escapes;
    paths->ior = choose(escapes, splat(1), paths->ior);
    paths->absorption = choose3(escapes, grey(splat(0)), paths->absorption);
}
