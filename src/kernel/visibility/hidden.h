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
    bool is_unsampled; /* it is of a light whose samples stop at an earlier surface */
} Glimpse;

enum { RECENT_GLIMPSES = 8 };

/* By each ray's place in its queue. */
typedef struct {
    uint32_t traits; /* of the surfaces that matter */
    WordsRow count;
    WordsRow entered; /* the closed shapes among those that it is in */
    Glimpse kept[MAX_BATCH_PATHS];
    uint32_t lights[MAX_BATCH_PATHS][RECENT_GLIMPSES]; /* of the last glimpses, in a ring */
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

/* For a ray from the camera. */
APART void mark_culled(const FlatWorld *world, JointSurface *surfaces, uint32_t count) {
    for (JointSurface *surface = surfaces; surface < surfaces + count; surface++)
        if (!surface->front && material_of_hit(world, &surface->hit)->traits & TRAIT_CULLED)
            surface->opacity.unseen |= TRAIT_HIDDEN_FROM_CAMERA;
}

/* Of these lanes, those that may have hit the back of a culled surface. It is a quick test, so that
 * the many fronts need not be shaded twice. */
APART uint32_t lanes_at_culled_backs(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                                     uint32_t lanes) {
    lanes = lanes_with_traits(world, queue, at, lanes, TRAIT_CULLED);
    if (!lanes) return 0;
    Lookup lookup;
    look_up_hits(&lookup, world, queue, at, mask_of_lanes(lanes));
    Rays rays = load_rays(queue, at);
    for (uint32_t level = 0; level < lookup.levels; level++)
        rays_through_stacks(&lookup.stacks[level], load_time(world, queue, at), &rays);
    Corners corners = gather_corners(&lookup.records);
    Mask second = (lookup.shape & FACE_MASK) == 1, inside_out = (lookup.object_space & 1) != 0;
    Vecs tip = choose3(second, corners.c, corners.a);
    Floats facing = dot(rays.direction, cross(sub(corners.b, tip), sub(corners.d, tip)));
    Mask is_front = choose(second ^ inside_out, -facing, facing) < 0;
    return lanes & ~bits_of(of_kind(lookup.shape, KIND_PAIR) & is_front);
}

/* The inside of a closed shape stays out of sight, or a lamp would shine twice. */
INLINE bool is_far_side(uint32_t *entered, bool front) {
    if (front) ++*entered;
    if (front || *entered == 0) return false;
    --*entered;
    return true;
}

/* Notes the light of a ray's next glimpse. A sample of an sdf finds only its first surface, so the
 * parts behind that shine by the paths' own rays alone. */
INLINE bool meets_grid_again(const FlatLights *all, Glimpses *glimpses, uint32_t source,
                             uint32_t light) {
    if (!all->grids || !(glimpses->traits & TRAIT_EMITTING)) return false;
    uint32_t *recent = glimpses->lights[source], count = glimpses->count[source];
    bool is_known = false;
    for (uint32_t i = 0; i < count && i < RECENT_GLIMPSES; i++) is_known |= recent[i] == light;
    recent[count % RECENT_GLIMPSES] = light;
    return is_known && light < all->shape_count && all->lights[light].flags & LIGHT_GRIDDED;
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
        bool is_unsampled =
            meets_grid_again(&world->lights, glimpses, source, surface->opacity.light);
        uint32_t number = ++glimpses->count[source];
        if (mix(mix((Words)splat(draw)) + number)[0] % number == 0)
            glimpses->kept[source] =
                (Glimpse){surface->hit, distance, surface->opacity.alpha, is_unsampled};
    }
}
