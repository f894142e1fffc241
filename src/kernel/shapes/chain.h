/* The links between an instance's space and the one around it. Only a turn in the shutter's time
 * needs more than one. */
#pragma once

#include "kernel/lanes/elementary.h"
#include "kernel/shapes/affine.h"

typedef struct {
    const Link *first[LANES];
    Words count; /* may be 0 */
} Chains;

/* The links in one place of each chain, at one moment. */
typedef struct {
    Affines map;
    Vecs axis, turn; /* the turn's cosine and sine */
    Mask present, turns;
} Links;

INLINE uint32_t longest_chain(const Chains *chains) {
    uint32_t longest = 0;
    while (any((Ints)chains->count > (int32_t)longest)) longest++;
    return longest;
}

INLINE Links links_at(const Chains *chains, uint32_t number, Floats time) {
    static const Link none;
    Places places;
    for (int i = 0; i < LANES; i++)
        places.at[i] = number < chains->count[i] ? &chains->first[i][number] : &none;
    Floats4 spin = gather4(&places, offsetof(Link, axis));
    Links links = {gather_affines(&places, offsetof(Link, affine), time), first_three(spin),
                   grey(splat(0)), (Ints)chains->count > (int32_t)number, spin.w != 0};
    if (any(links.turns)) links.turn = turned_by(time * spin.w);
    return links;
}

/* Rodrigues' formula. A `sense` of -1 turns back. */
INLINE Vecs spun(const Links *links, float sense, Vecs v) {
    if (!any(links->turns)) return v;
    Vecs along = scale(links->axis, dot(links->axis, v));
    Vecs turned = add_scaled(add_scaled(along, links->turn.x, sub(v, along)), sense * links->turn.y,
                             cross(links->axis, v));
    return choose3(links->turns, turned, v);
}

INLINE Vecs direction_outward(const Links *links, Vecs v) {
    return choose3(links->present, spun(links, 1, times(&links->map.outward, v)), v);
}

INLINE Vecs point_outward(const Links *links, Vecs p) {
    Vecs outer = add(times(&links->map.outward, p), links->map.position);
    return choose3(links->present, spun(links, 1, outer), p);
}

APART void chain_rays_inward(const Chains *chains, Floats time, Rays *rays) {
    for (uint32_t number = 0, count = longest_chain(chains); number < count; number++) {
        Links links = links_at(chains, number, time);
        Rays inner = {spun(&links, -1, rays->origin), spun(&links, -1, rays->direction)};
        inner = rays_inward(&links.map.inward, links.map.position, inner);
        rays->origin = choose3(links.present, inner.origin, rays->origin);
        rays->direction = choose3(links.present, inner.direction, rays->direction);
    }
}

/* `shading` is a second normal to carry along. */
APART void chain_contact_outward(const Chains *chains, Floats time, Contact *contact,
                                 Vecs *shading) {
    for (uint32_t number = longest_chain(chains); number-- > 0;) {
        Links links = links_at(chains, number, time);
        Contact outer = contact_outward(&links.map, *contact);
        outer.margin += zero_unless(links.turns, 32 * ROUNDING * largest_magnitude(outer.point));
        outer.point = spun(&links, 1, outer.point);
        outer.normal = spun(&links, 1, outer.normal);
        *contact = choose_contact(links.present, outer, *contact);
        Vecs normal = spun(&links, 1, unit(times_transposed(&links.map.inward, *shading)));
        *shading = choose3(links.present, normal, *shading);
    }
}
