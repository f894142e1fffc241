/* Which light is left to photons: that which goes from a bright light, by way of one or more
 * casters, to a receiver. A caster is a mirror or glass, sharp or nearly so, or a delta lobe of any
 * material. A receiver is any other surface, or fog. Paths from the camera find all other
 * light, and drop this, so each way of light counts once. */
#pragma once

#include "kernel/flat/caustics.h"
#include "kernel/lights/light_shapes.h"
#include "kernel/materials/bsdf.h"
#include "kernel/rays.h"

/* What a path has been through. A photon is only ever the first or the last. */
typedef enum {
    HISTORY_SHARP,     /* nothing but casters */
    HISTORY_SCATTERED, /* its last rough bounce took no photons */
    HISTORY_RECEIVED,  /* it comes from a receiver */
    HISTORY_CAUSTIC,   /* and has met a caster since */
} History;

INLINE Mask shoots_photons(const FlatCaustics *caustics, const Lights *lights) {
    return SHOOTS_PHOTONS(lights, sum_of(lights->color), caustics->least_radiance);
}

INLINE Mask is_left_to_photons(const FlatCaustics *caustics, Words history) {
    return caustics ? history == HISTORY_CAUSTIC : (Mask){0};
}

INLINE Mask is_caster(const Materials *materials) {
    Mask basic = (materials->kind == MATERIAL_DIELECTRIC) |
                 ((materials->kind == MATERIAL_METAL) & (materials->amount < CASTER_FUZZ));
    if (!any_principled(materials)) return basic;
    const Fields *fields = &materials->fields;
    return basic |
           (is_principled(materials) &
            (maximum(fields->roughness, material_anisotropy(materials)) < CASTER_ROUGHNESS) &
            ((1 - fields->metallic) * (1 - fields->transmission) < 0.1F));
}

/* Whether the light that next-event estimation finds at this surface is left to photons. */
INLINE Mask casts_on_receiver(const FlatCaustics *caustics, Words history,
                              const Materials *materials) {
    return caustics ? ((Ints)history >= HISTORY_RECEIVED) & is_caster(materials) : (Mask){0};
}

/* Whether any of its lobes may be a caster. */
INLINE Mask may_cast(const Materials *materials) {
    if (!any_principled(materials)) return is_caster(materials);
    return is_caster(materials) | ((materials->traits & TRAIT_CASTER) != 0);
}

INLINE Mask is_receiver(const Bsdf *bsdf) {
    return bsdf_is_rough(bsdf) & ~is_caster(bsdf->materials);
}

/* Whether a receiver takes the photons on its far side too. Rough glass does not: a cell may hold
 * both faces of a pane, and the rays to witnesses go through glass. */
INLINE Mask receives_from_behind(const Materials *materials) {
    if (!any_principled(materials)) return (Mask){0};
    return is_principled(materials) & (materials->fields.translucency > 0) &
           ~bounds_medium(materials);
}

INLINE Mask is_cast(const Bsdf *bsdf, const BsdfSample *sample) {
    return sample->is_delta | is_caster(bsdf->materials);
}

/* Shadow rays go straight through thin glass, so that is no caster. */
INLINE Words history_after(Words history, const Bsdf *bsdf, const BsdfSample *sample,
                           Mask receives) {
    receives &= ~sample->transmits | receives_from_behind(bsdf->materials);
    Words rough =
        choose_words(receives, splat_word(HISTORY_RECEIVED), splat_word(HISTORY_SCATTERED));
    Words sharp = choose_words((history == HISTORY_RECEIVED) & ~sample->is_straight,
                               splat_word(HISTORY_CAUSTIC), history);
    return choose_words(is_cast(bsdf, sample), sharp, rough);
}
