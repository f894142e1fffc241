/* A joint: the surfaces that coincide at one place, in the order in which a ray meets them. This is
 * the one rule for them. It goes by what the shapes are, and never by where they stand in a list or
 * a BVH.
 *
 *     1. cutouts and lights   a decal lies on its wall, and a lamp on its ceiling
 *     2. opaque surfaces      so glass stands on its floor, and cuts no hole in it
 *     3. shadow catchers
 *     4. clear solids         a path crosses them all at once; see media/stacks.h
 *     5. other glass
 *
 * Within each, the smaller shape comes first. Of twins, which are one face wound both ways, a ray
 * meets only the one that faces it. */
#pragma once

#include "kernel/shapes/measure.h"
#include "kernel/traversal/stream.h"
#include "kernel/visibility/opacity.h"

typedef struct {
    Opacity opacity;
    const FlatMaterial *material;
    RtVec3 point, normal;
    double ray_offset;
    Measure measure;
    Hit hit;
    bool front;
} JointSurface;

typedef struct {
    uint32_t count;
    float ray_offset; /* that clears them all from any one of them; 0 for a surface alone */
    bool has_twins;   /* whose backs are left out */
    RtVec3 point;     /* on one of them */
    JointSurface surfaces[MAX_COINCIDENT + 1];
} Joint;

typedef enum { RANK_DECAL, RANK_OPAQUE, RANK_CATCHER, RANK_MEDIUM, RANK_GLASS } JointRank;

INLINE JointRank rank_in_joint(const JointSurface *surface) {
    uint32_t traits = surface->material->traits;
    if (traits & TRAIT_TRANSMISSIVE) return traits & TRAIT_MEDIUM ? RANK_MEDIUM : RANK_GLASS;
    if (traits & TRAIT_CATCHER) return RANK_CATCHER;
    return traits & TRAIT_CUTOUT || surface->opacity.light != NO_LIGHT ? RANK_DECAL : RANK_OPAQUE;
}

INLINE int compare_numbers(double a, double b) { return (a > b) - (a < b); }
INLINE int compare_sizes(double a, double b) {
    return is_same_size(a, b) ? 0 : compare_numbers(a, b);
}

INLINE int compare_media(const JointSurface *a, const JointSurface *b) {
    int order =
        compare_numbers(b->material->fields->medium.priority, a->material->fields->medium.priority);
    return order ? order : compare_sizes(bulk_of(&a->measure), bulk_of(&b->measure));
}

/* Only copies of one shape get to the end, and then it does not show which is first. */
APART bool comes_before(const JointSurface *a, const JointSurface *b) {
    const RtVec3 askew = {1, 0.618, 0.382};
    int order = compare_numbers(rank_in_joint(a), rank_in_joint(b));
    if (!order)
        order = rank_in_joint(a) == RANK_MEDIUM ? compare_media(a, b)
                                                : compare_sizes(a->measure.area, b->measure.area);
    if (!order)
        order =
            compare_numbers(b->material->traits & TRAIT_CUTOUT, a->material->traits & TRAIT_CUTOUT);
    if (!order) order = b->front - a->front;
    if (!order) order = compare_numbers(a->material->id, b->material->id);
    if (!order)
        order = compare_numbers(rt_dot(a->measure.anchor, askew), rt_dot(b->measure.anchor, askew));
    return (order ? order : memcmp(&a->hit, &b->hit, sizeof a->hit)) < 0;
}

/* Two meshes need not be cut into the same faces, but a poster or a light that lies on a far larger
 * face is no twin of it. Neither may be the clearer, or to drop the other would open a hole. */
INLINE bool are_twins(const JointSurface *a, const JointSurface *b) {
    enum { CLEAR = TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | TRAIT_MEDIUM | TRAIT_CATCHER };
    if ((a->material->traits ^ b->material->traits) & CLEAR) return false;
    if (is_same_size(a->measure.area, b->measure.area)) return true;
    double smaller = fmin(a->measure.face_area, b->measure.face_area),
           larger = fmax(a->measure.face_area, b->measure.face_area);
    if (smaller == 0) return false;
    return rank_in_joint(a) == rank_in_joint(b) ? larger < 3 * smaller
                                                : is_same_size(smaller, larger);
}

INLINE bool is_same_record(const Hit *a, const Hit *b) {
    return a->shape >> FACE_BITS == b->shape >> FACE_BITS &&
           !memcmp(a->instance_path, b->instance_path, sizeof a->instance_path);
}

/* A curve that runs over its own track is still one surface. */
INLINE bool are_of_one_curve(const JointSurface *a, const JointSurface *b) {
    return ref_kind(a->hit.shape) == KIND_SEGMENT && ref_kind(b->hit.shape) == KIND_SEGMENT &&
           a->measure.area == b->measure.area && rt_equal(a->measure.anchor, b->measure.anchor) &&
           a->material == b->material;
}

/* Clear solids are crossed from both sides, so there only a second copy of one is too many. */
APART bool is_hidden_by(const JointSurface *surface, const JointSurface *other) {
    if ((surface->material->traits ^ other->material->traits) & TRAITS_OF_HIDING) return false;
    if (surface->front == other->front && are_of_one_curve(surface, other))
        return comes_before(other, surface);
    if (rank_in_joint(surface) != RANK_MEDIUM)
        return !surface->front && other->front && are_twins(surface, other);
    return surface->material->id == other->material->id && surface->front == other->front &&
           compare_media(surface, other) == 0 && comes_before(other, surface);
}

/* From afar, rounding can take a ray past one surface to another just behind it. This puts first
 * the one that it should have met, given how far above its hit it began. */
INLINE void put_foremost_first(Joint *joint, double headroom) {
    JointSurface *all = joint->surfaces, own = *all;
    uint32_t foremost = 0;
    double highest = 0;
    for (uint32_t i = 1; i < joint->count; i++) {
        double height = rt_dot(rt_sub(all[i].point, own.point), own.normal);
        if (height <= highest || height > headroom / 2 || rt_dot(all[i].normal, own.normal) < 0.999)
            continue;
        foremost = i;
        highest = height;
    }
    all[0] = all[foremost];
    all[foremost] = own;
    joint->point = all->point;
}

/* Keeps the surfaces that a ray could not get between, starting from the first. */
INLINE void keep_those_that_touch(Joint *joint) {
    JointSurface *all = joint->surfaces;
    double low = 0, high = 0, offset = all->ray_offset;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < joint->count; i++) {
        double height = rt_dot(rt_sub(all[i].point, all->point), all->normal);
        double gap = fmax(low - height, height - high);
        bool touches = gap <= 2 * (offset + all[i].ray_offset) + (high - low);
        for (uint32_t j = 0; touches && j < kept; j++)
            touches = !is_same_record(&all[i].hit, &all[j].hit);
        if (!touches) continue;
        low = fmin(low, height);
        high = fmax(high, height);
        offset = fmax(offset, all[i].ray_offset);
        JointSurface next = all[i];
        all[i] = all[kept];
        all[kept] = next;
        i = kept++; /* those that were too far may now be near enough */
    }
    joint->count = kept;
    joint->ray_offset = kept > 1 ? (float)(high - low + offset) : 0;
}

/* For a joint that has the ray's own hit first, and then all surfaces that are near that. */
APART void settle_joint(const FlatWorld *world, Joint *joint, double headroom) {
    put_foremost_first(joint, headroom);
    keep_those_that_touch(joint);
    joint->has_twins = false;
    if (joint->count == 1) return;
    JointSurface *all = joint->surfaces;
    for (uint32_t i = 0; i < joint->count; i++)
        all[i].measure = measure_hit(world, &all[i].hit, all[i].normal);
    uint32_t hidden = 0, kept = 0;
    for (uint32_t i = 0; i < joint->count; i++)
        for (uint32_t j = 0; j < joint->count; j++)
            if (i != j && is_hidden_by(&all[i], &all[j])) hidden |= 1U << i;
    for (uint32_t i = 0; i < joint->count; i++) {
        joint->has_twins |= hidden >> i & 1 && rank_in_joint(&all[i]) != RANK_MEDIUM;
        if (hidden >> i & 1) continue;
        JointSurface next = all[i];
        uint32_t at = kept++;
        for (; at > 0 && comes_before(&next, &all[at - 1]); at--) all[at] = all[at - 1];
        all[at] = next;
    }
    joint->count = kept ? kept : 1;
}

/* The glass that a path has yet to cross at a joint, beneath the surface that it has hit. */
enum { MAX_BENEATH = 7 };
typedef struct {
    uint32_t count;
    Hit hits[MAX_BENEATH];
    bool fronts[MAX_BENEATH];
    bool is_opaque; /* something else there lets no light through */
} Beneath;

INLINE bool blocks_light(const JointSurface *surface) {
    const FlatFields *fields = surface->material->fields;
    return rank_in_joint(surface) == RANK_OPAQUE && !surface->opacity.unseen &&
           !(fields && fields->values.translucency > 0);
}

INLINE void note_beneath(Beneath *beneath, const Joint *joint, uint32_t top) {
    beneath->count = 0;
    beneath->is_opaque = false;
    for (uint32_t i = top + 1; i < joint->count && beneath->count < MAX_BENEATH; i++) {
        beneath->is_opaque |= blocks_light(&joint->surfaces[i]);
        if (rank_in_joint(&joint->surfaces[i]) < RANK_MEDIUM || joint->surfaces[i].opacity.unseen)
            continue;
        beneath->hits[beneath->count] = joint->surfaces[i].hit;
        beneath->fronts[beneath->count++] = joint->surfaces[i].front;
    }
}

INLINE Hit take_from_beneath(Beneath *beneath) {
    Hit next = beneath->hits[0];
    beneath->count--;
    memmove(beneath->hits, beneath->hits + 1, beneath->count * sizeof *beneath->hits);
    memmove(beneath->fronts, beneath->fronts + 1, beneath->count * sizeof *beneath->fronts);
    return next;
}
