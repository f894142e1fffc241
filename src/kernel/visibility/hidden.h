/* Surfaces that are hidden from a ray; see flat/sight.h.
 *
 * One that blocks no light may still give some off, or take photons. A ray that passes it has a
 * glimpse of it. Each ray keeps one of its glimpses, drawn evenly, to stand for them all. */
#pragma once

#include "kernel/lanes/hash.h"
#include "kernel/visibility/joint.h"

typedef struct {
    Hit hit;
    float distance, alpha;
} Glimpse;

/* By each ray's place in its queue. */
typedef struct {
    uint32_t traits; /* of the surfaces that matter */
    WordsRow count;
    WordsRow entered; /* the closed shapes among those that it is in */
    Glimpse kept[MAX_BATCH_PATHS];
} Glimpses;

/* NULL if there can be none. */
INLINE Glimpses *open_glimpses(const FlatWorld *world, Glimpses *glimpses, uint32_t traits,
                               uint32_t rays) {
    if (!(world->traits & traits && world->traits & UNSEEN_TRAITS[SIGHT_MATTE])) return NULL;
    glimpses->traits = traits;
    memset(glimpses->count, 0, rays * sizeof(uint32_t));
    memset(glimpses->entered, 0, rays * sizeof(uint32_t));
    return glimpses;
}

APART void mark_unseen(const FlatWorld *world, uint32_t sight, JointSurface *surfaces,
                       uint32_t count) {
    for (JointSurface *surface = surfaces; surface < surfaces + count; surface++)
        surface->opacity.unseen =
            material_of_hit(world, &surface->hit)->traits & unseen_traits(sight);
}

/* The inside of a closed shape stays out of sight, or a lamp would shine twice. */
INLINE bool is_far_side(uint32_t *entered, bool front) {
    if (front) ++*entered;
    if (front || *entered == 0) return false;
    --*entered;
    return true;
}

/* For surfaces that the ray at `source` has passed, after this distance. `draw` is its own. */
APART void note_glimpses(const FlatWorld *world, Glimpses *glimpses, uint32_t source,
                         const JointSurface *surfaces, uint32_t count, float distance, float draw) {
    for (const JointSurface *surface = surfaces; surface < surfaces + count; surface++) {
        uint32_t unseen = surface->opacity.unseen,
                 traits = material_of_hit(world, &surface->hit)->traits;
        if (!unseen || unseen & HIDDEN_FROM_VIEW || !(traits & glimpses->traits)) continue;
        if (traits & TRAIT_CLOSED && is_far_side(&glimpses->entered[source], surface->front))
            continue;
        uint32_t number = ++glimpses->count[source];
        if (mix(mix((Words)splat(draw)) + number)[0] % number == 0)
            glimpses->kept[source] = (Glimpse){surface->hit, distance, surface->opacity.alpha};
    }
}
