/* What lies on the two sides of each path's hit, which its BSDF and its next rays must know. */
#pragma once

#include "kernel/materials/dispersion.h"
#include "kernel/workspace.h"

typedef struct {
    Floats ior;   /* for the BSDF: of the inside over that of the outside */
    Mask is_null; /* another solid fills this place */

    /* For a ray that goes through: the colours that it gets beside the BSDF's own, and its path's
     * fields on the far side. */
    Vecs tint;
    Words media;
    Floats ior_beyond;
    Vecs absorption;

    /* Where it `disperses`, the saturation of a ray that is reflected. */
    Mask disperses;
    Floats saturation;
} Interface;

INLINE Float4 absorption_in(const FlatWorld *world, const MediumStack *stack) {
    return stack->count ? absorption_of(world, stack->entries[stack->count - 1].medium)
                        : (Float4){0};
}

INLINE void note_far_side(const FlatWorld *world, Workspace *space, uint32_t slot,
                          const MediumStack *stack, uint32_t lane, Interface *interface) {
    interface->media[lane] = store_stack(world, &space->media, slot, interface->media[lane], stack);
    if (has_immersed_gloss(world)) interface->ior_beyond[lane] = ior_around_gloss(stack);
    if (has_absorption(world)) set_lane(&interface->absorption, lane, absorption_in(world, stack));
}

/* The BSDF of a real surface applies the colour of its `own` solid. Failing that very material, it
 * stands in for another of the same medium. */
INLINE Float4 other_tints(const Transition *transition, const FlatMedium *own) {
    uint32_t applied = transition->tints;
    for (uint32_t i = 0; transition->is_real && i < transition->tints; i++) {
        const FlatMedium *medium = transition->tinting[i];
        if (medium == own || (medium->id == own->id && applied == transition->tints)) applied = i;
    }
    Float4 tint = {1, 1, 1, 0};
    for (uint32_t i = 0; i < transition->tints; i++) {
        const float *other = transition->tinting[i]->tint;
        if (i != applied) tint *= (Float4){other[0], other[1], other[2], 0};
    }
    return tint;
}

/* Thin glass that lies on a solid gives its colour. */
INLINE Float4 tint_of_films(const FlatWorld *world, const Beneath *beneath) {
    Float4 tint = {1, 1, 1, 0};
    for (uint32_t i = 0; beneath && i < beneath->count; i++) {
        const FlatMaterial *film = material_of_hit(world, &beneath->hits[i]);
        if (!(film->traits & (TRAIT_MEDIUM | TRAIT_CUTOUT)))
            tint *= (Float4){film->color[0], film->color[1], film->color[2], 0};
    }
    return tint;
}

/* Adds the clear solids beneath a hit to its own, which is the first. Returns how many there are.
 */
INLINE uint32_t add_crossings_beneath(const FlatWorld *world, const Beneath *beneath, RtVec3 normal,
                                      Crossing crossings[MAX_CROSSED]) {
    _Static_assert(MAX_CROSSED == 1 + MAX_BENEATH, "room for them all");
    uint32_t count = 1;
    for (uint32_t i = 0; beneath && i < beneath->count; i++) {
        const FlatMaterial *material = material_of_hit(world, &beneath->hits[i]);
        if (!(material->traits & TRAIT_MEDIUM)) continue;
        crossings[count] = crossing_of(material, measure_hit(world, &beneath->hits[i], normal),
                                       (float)normal.y, beneath->fronts[i]);
        crossings[count++].solid.hidden = hiding_of(material);
    }
    return count;
}

INLINE Crossing own_crossing(const FlatWorld *world, const RayQueue *rays, uint32_t at,
                             uint32_t lane, const Shading *shading, float ior) {
    Measure measure = measure_at(world, rays, at + lane, &shading->surface.normal, lane);
    Crossing crossing = crossing_of(shading->records.at[lane], measure,
                                    shading->surface.normal.y[lane], shading->surface.front[lane]);
    crossing.solid.ior = ior;
    /* A mix is hidden as a whole, and its parts do not say so. */
    if (has_hidden(world))
        crossing.solid.hidden =
            hiding_of(material_of_hit(world, (Hit[]){hit_at(world, rays, at + lane)}));
    return crossing;
}

/* Schlick's reflectance is not 0 between equal indices, so there the books' glass is left out. */
APART void cross_nested(const FlatWorld *world, Workspace *space, uint32_t at, uint32_t lane,
                        const Shading *hit, const Beneath *beneath, Interface *interface) {
    uint32_t slot = space->paths.slot[at + lane];
    Crossing crossings[MAX_CROSSED];
    crossings[0] = own_crossing(world, &space->paths.rays, at, lane, hit, interface->ior[lane]);
    uint32_t count =
        add_crossings_beneath(world, beneath, lane_of(hit->surface.normal, lane), crossings);
    if (count == 1 && crossings->enters && is_window(crossings)) return;
    MediumStack stack;
    load_stack(&space->media, slot, interface->media[lane], &stack);
    if (count == 1) turn_right_side_out(&stack, crossings);
    float before = stack_ior(&stack);
    Transition transition = cross_surfaces(&stack, crossings, count);
    float after = stack_ior(&stack);
    const FlatMedium *own = crossings[0].solid.medium;
    if (transition.is_known)
        interface->ior[lane] = hit->surface.front[lane] ? after / before : before / after;
    if (own->is_relative && count > 1 && fabsf(interface->ior[lane] - 1) < 1e-4F)
        transition.is_real = false;
    interface->is_null[lane] = -!transition.is_real;
    set_lane(&interface->tint, lane, other_tints(&transition, own) * tint_of_films(world, beneath));
    note_far_side(world, space, slot, &stack, lane, interface);
}

/* Most glass stands in air, and then a path only goes into it or out of it. */
INLINE void enter_from_air(const FlatWorld *world, Workspace *space, uint32_t at, uint32_t lane,
                           const Shading *hit, Interface *interface) {
    Crossing crossing =
        own_crossing(world, &space->paths.rays, at, lane, hit, interface->ior[lane]);
    if (is_window(&crossing)) return;
    MediumStack stack;
    stack.count = 1;
    stack.entries[0] = crossing.solid;
    stack.entries[0].has_tinted = true;
    note_far_side(world, space, space->paths.slot[at + lane], &stack, lane, interface);
}

/* False if the one solid that the path is in is another. */
INLINE bool leave_into_air(const FlatWorld *world, Workspace *space, uint32_t at, uint32_t lane,
                           const Shading *hit, Interface *interface) {
    uint32_t slot = space->paths.slot[at + lane];
    const FlatMaterial *material = hit->records.at[lane];
    const Enclosure *inside = stacked_entry(&space->media, slot, interface->media[lane], 0);
    if (inside->medium->id != material->fields->medium.id) return false;
    MediumStack stack;
    stack.count = 0;
    note_far_side(world, space, slot, &stack, lane, interface);
    return true;
}

/* There is a loop for each case, since no CPU can predict which a lane has. */
APART void cross_lanes(const FlatWorld *world, Workspace *space, uint32_t at, uint32_t bits,
                       const Shading *hit, Interface *interface) {
    const RayQueue *rays = &space->paths.rays;
    Words count = COUNT_OF_MEDIA(interface->media);
    uint32_t alone = rays->has_joints ? bits & ~bits_of(load(&rays->joint_offset[at]) > 0) : bits,
             entering = alone & bits_of(hit->surface.front & (count == 0)),
             leaving = alone & bits_of(~hit->surface.front & (count == 1));
    bits ^= entering;
    for (; entering; entering &= entering - 1)
        enter_from_air(world, space, at, (uint32_t)__builtin_ctz(entering), hit, interface);
    for (; leaving; leaving &= leaving - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(leaving);
        bits ^= (uint32_t)leave_into_air(world, space, at, lane, hit, interface) << lane;
    }
    for (; bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        cross_nested(world, space, at, lane, hit, beneath_path(space, at + lane), interface);
    }
}

/* Between equal indices wholly clear glass has no surface, and a microfacet BSDF no answer. */
INLINE void pass_equal_indices(const Materials *materials, Interface *interface) {
    const Fields *fields = &materials->fields;
    Mask passes = is_principled(materials) & bounds_medium(materials) & ~interface->is_null &
                  (absolute(interface->ior - 1) < 1e-4F) & (fields->transmission == 1) &
                  (fields->metallic + fields->coat == 0);
    if (any_extended(materials)) passes &= fields->iridescence + sum_of(fields->sheen) == 0;
    interface->is_null |= passes;
    interface->tint =
        choose3(passes, mul(interface->tint, crossing_tint(materials->color)), interface->tint);
}

/* The books' glass has no `fields` in the lanes, but for those that a map has given. */
APART Floats dispersion_of(const Shading *hit, Mask live) {
    Floats dispersion = splat(0);
    for (uint32_t bits = bits_of(live); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        const FlatMaterial *material = hit->records.at[lane];
        if (!(material->traits & TRAIT_DISPERSIVE)) continue;
        dispersion[lane] = material->fields->maps[FIELD_DISPERSION]
                               ? hit->materials.fields.dispersion[lane]
                               : material->fields->values.dispersion;
    }
    return dispersion;
}

/* From the thinner side. What is not glass is taken to reflect all of its light. */
INLINE Floats reflected_share(const Materials *materials, Floats cosine, Floats eta) {
    Floats basic = reflectance(cosine, eta);
    if (!any_principled(materials)) return basic;
    const Fields *fields = &materials->fields;
    Floats glass = (1 - fields->metallic) * fields->transmission *
                   (1 - fields->coat * reflectance(cosine, splat(COAT_IOR)));
    return choose(is_principled(materials), 1 - glass * (1 - fresnel(cosine, eta)), basic);
}

/* The share of a path's reflection that all of the spectrum has. That may stay white, and spares
 * highlights the noise of colours. On the denser side it is left at 0, since one colour may be
 * wholly reflected where the next is not. `ior` is the material's, and `relative` the BSDF's. */
APART Floats white_share(Vecs direction, Floats spectrum, const Shading *hit, Floats ior,
                         Floats dispersion, Floats relative) {
    const Materials *materials = &hit->materials;
    Mask front = hit->surface.front;
    Floats cosine = clamp(-dot(direction, hit->surface.shading), splat(0), splat(1)),
           outside = dispersed_ior(ior, dispersion, spectrum) / relative, least = splat(1);
    for (int end = 0; end <= 1; end++) {
        Floats inside = dispersed_ior(ior, dispersion, splat((float)end)),
               eta = choose(front, inside / outside, outside / inside);
        least = minimum(least, zero_unless(eta > 1, reflected_share(materials, cosine, eta)));
    }
    Floats own = reflected_share(materials, cosine, choose(front, relative, 1 / relative));
    return choose(own > least, least / own, zero_unless(least > 0, splat(1)));
}

/* For the vector of the workspace's paths at `at`. An opaque surface has less gloss under water. */
INLINE void open_interface(Interface *interface, const FlatWorld *world, Workspace *space,
                           uint32_t at, const Paths *paths, const Shading *hit, Mask live) {
    const Materials *materials = &hit->materials;
    Floats ior = material_ior(materials);
    if (has_immersed_gloss(world) && any_principled(materials))
        ior = choose(is_principled(materials) & ((materials->traits & TRAIT_TRANSMISSIVE) == 0),
                     maximum(ior / paths->ior, splat(1)), ior);
    interface->ior = ior;
    interface->is_null = (Mask){0};
    if (!has_media(world)) return;
    interface->tint = grey(splat(1));
    interface->media = paths->media;
    interface->ior_beyond = paths->ior;
    interface->absorption = paths->absorption;
    interface->disperses = (Mask){0};
    Mask crosses = live & bounds_medium(materials);
    if (!any(crosses)) return;
    Floats dispersion = has_dispersion(world) ? dispersion_of(hit, crosses) : splat(0);
    Mask disperses = dispersion > 0;
    if (any(disperses))
        interface->ior = choose(disperses, dispersed_ior(ior, dispersion, paths->spectrum), ior);
    cross_lanes(world, space, at, bits_of(crosses), hit, interface);
    if (any_principled(materials)) pass_equal_indices(materials, interface);
    if (!any(disperses)) return;
    interface->tint = mul(interface->tint, saturating_tint(paths->spectrum, paths->saturation,
                                                           zero_unless(disperses, splat(1))));
    interface->disperses = disperses;
    Floats white =
        white_share(paths->rays.direction, paths->spectrum, hit, ior, dispersion, interface->ior);
    interface->saturation = 1 - (1 - paths->saturation) * white;
}

INLINE void saturate_paths(const Interface *interface, Mask passes, Paths *paths) {
    Floats reflected =
        choose(interface->disperses & ~passes, interface->saturation, paths->saturation);
    paths->throughput =
        mul(paths->throughput, saturating_tint(paths->spectrum, paths->saturation, reflected));
    paths->saturation = choose(interface->disperses & passes, splat(1), reflected);
}

/* Takes the chosen paths to the far side. The others are reflected. */
INLINE void pass_interface(const FlatWorld *world, const Interface *interface, Mask chosen,
                           Paths *paths) {
    if (!has_media(world)) return;
    paths->throughput = choose3(chosen, mul(paths->throughput, interface->tint), paths->throughput);
    paths->media = choose_words(chosen, interface->media, paths->media);
    if (has_dispersion(world) && any(interface->disperses))
        saturate_paths(interface, chosen, paths);
    if (has_immersed_gloss(world)) paths->ior = choose(chosen, interface->ior_beyond, paths->ior);
    if (has_absorption(world))
        paths->absorption = choose3(chosen, interface->absorption, paths->absorption);
}

/* For paths that have their hits. */
APART void absorb_along_rays(PathQueue *paths) {
    for (uint32_t at = 0; at < paths->rays.count; at += LANES) {
        Vecs share =
            transmittance_through(load3(paths->absorption, at), load(&paths->rays.distance[at]));
        store3(paths->throughput, at, mul(load3(paths->throughput, at), share));
    }
}
