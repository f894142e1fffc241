/* Rays that wait to be traced, with an array for each number that goes with a ray. */
#pragma once

#include "kernel/flat/world.h"
#include "kernel/shapes/contact.h"

/* The spare lanes take the junk of a packed store, and keep the arrays out of step in the cache. */
typedef float PathFloats[MAX_BATCH_PATHS + 16];
typedef uint32_t PathWords[MAX_BATCH_PATHS + 16];

typedef struct {
    _Alignas(64) PathFloats origin[3];
    PathFloats direction[3];
    PathFloats time;     /* from 0 to 1 while the shutter is open; only in a world that moves */
    PathFloats distance; /* how far to look, and then how far the hit is */
    PathWords shape;     /* what was hit */
    PathWords trail[MAX_LEVELS]; /* 1 more than the index of each instance around it; then 0 */
    PathFloats stamina;          /* the optical depth of fog that it has yet to get through */
    PathWords seed; /* of its draws in fog that varies; only in a world that has some */
    uint32_t count;
} RayQueue;

#define NO_SHAPE ((Ref)KIND_NONE << REF_INDEX_BITS)

/* `rows` is three PathFloats. C11 has no type for that which would take both const and not. */
INLINE Vecs load3(const void *rows, uint32_t at) {
    const char *from = (const char *)rows + at * sizeof(float);
    return (Vecs){load(from), load(from + sizeof(PathFloats)), load(from + 2 * sizeof(PathFloats))};
}

INLINE void store_packed3(PathFloats to[3], uint32_t at, Vecs v, uint32_t bits) {
    store_packed(&to[0][at], (Words)v.x, bits);
    store_packed(&to[1][at], (Words)v.y, bits);
    store_packed(&to[2][at], (Words)v.z, bits);
}

INLINE Rays load_rays(const RayQueue *queue, uint32_t at) {
    return (Rays){load3(queue->origin, at), load3(queue->direction, at)};
}

INLINE Floats load_time(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    return world->moves ? load(&queue->time[at]) : splat(0);
}

INLINE bool has_varying_fog(const FlatWorld *world) { return world->kinds & 1U << KIND_FOG; }

INLINE bool has_sheets(const FlatWorld *world) { return world->kinds & SOME_ALPHA; }

/* Writes the chosen rays side by side from `at` on. */
INLINE void store_rays(const FlatWorld *world, RayQueue *queue, uint32_t at, Rays rays, Floats time,
                       uint32_t bits) {
    store_packed3(queue->origin, at, rays.origin, bits);
    store_packed3(queue->direction, at, rays.direction, bits);
    if (world->moves) store_packed(&queue->time[at], (Words)time, bits);
}

/* Packing an array into itself is safe, because the writing never gets ahead of the reading. */
INLINE void move_packed(void *array, uint32_t from, uint32_t to, uint32_t bits) {
    store_packed((uint32_t *)array + to, load_words((uint32_t *)array + from), bits);
}

INLINE void move_hits(const FlatWorld *world, RayQueue *queue, uint32_t from, uint32_t to,
                      uint32_t bits) {
    move_packed(queue->distance, from, to, bits);
    move_packed(queue->shape, from, to, bits);
    for (uint32_t level = 0; level < world->levels; level++)
        move_packed(queue->trail[level], from, to, bits);
}
