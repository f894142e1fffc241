/* Rays toward lights, and what each brings if it gets there. */
#pragma once

#include "kernel/rays.h"

/* See queue.h. */
#define SHADOW_FIELDS(X)                                                                           \
    X(Vecs, contribution, true, 0)                                                                 \
    /* Where that is added up. */                                                                  \
    X(Words, slot, true, 0)                                                                        \
    /* The light at its end, if that light's surface has yet to be asked; or else NO_LIGHT. */     \
    X(Words, target, has_targets(world), NO_LIGHT)                                                 \
    /* Of the medium that it is in, for a target whose distance is not yet known. */               \
    X(Vecs, absorption, has_gridded_lights(world), 0)

static inline bool has_gridded_lights(const FlatWorld *world) { return world->lights.grids; }

static inline bool has_targets(const FlatWorld *world) {
    return world->lights.flags & LIGHT_IS_TARGET;
}

typedef struct {
    RayQueue rays;
    SHADOW_FIELDS(DECLARE_ROW)
} ShadowQueue;

typedef struct {
    Rays rays;
    Floats time, reach;
    Words seed; /* only in a world with fog that varies */
    Words sight;
    SHADOW_FIELDS(DECLARE_LANES)
} ShadowRays;

/* Queues those that may bring any light, and returns which they are. */
INLINE uint32_t queue_shadow_rays(const FlatWorld *world, ShadowQueue *queue,
                                  const ShadowRays *lanes, Mask chosen) {
    uint32_t at = queue->rays.count, bits = bits_of(chosen & (sum_of(lanes->contribution) > 0));
    store_rays(world, &queue->rays, at, lanes->rays, lanes->time, bits);
    pack_floats(queue->rays.distance, at, maximum(lanes->reach, splat(0)), bits);
    if (has_varying_fog(world)) pack_words(queue->rays.seed, at, lanes->seed, bits);
    if (has_hidden(world)) pack_words(queue->rays.sight, at, lanes->sight, bits);
    SHADOW_FIELDS(PACK_FIELD)
    queue->rays.count = at + count_bits(bits);
    return bits;
}

/* For a queue that has been traced. */
APART void drop_blocked(const FlatWorld *world, ShadowQueue *queue) {
    RayQueue *rays = &queue->rays;
    uint32_t at = 0;
    for (uint32_t from = 0; from < rays->count; from += LANES) {
        uint32_t bits = bits_of(missed_at(rays, from));
        move_rays(world, rays, at, rays, from, bits);
        pack_words(rays->shape, at, load_words(&rays->shape[from]), bits);
        if (has_varying_fog(world)) pack_words(rays->seed, at, load_words(&rays->seed[from]), bits);
        SHADOW_FIELDS(MOVE_FIELD)
        at += count_bits(bits);
    }
    rays->count = at;
}

INLINE void scale_contributions(ShadowQueue *queue, uint32_t at, Vecs factor) {
    store3(queue->contribution, at, mul(load3(queue->contribution, at), factor));
}

/* For one ray. */
INLINE Float4 contribution_at(const ShadowQueue *queue, uint32_t at) {
    return (Float4){queue->contribution[0][at], queue->contribution[1][at],
                    queue->contribution[2][at], 0};
}

INLINE void scale_one(VecsRow rows, uint32_t at, Float4 factor) {
    for (size_t i = 0; i < 3; i++) rows[i][at] *= factor[i];
}
