/* Rays that wait to be traced, with an array for each number that goes with a ray. */
#pragma once

#include "kernel/flat/work.h"
#include "kernel/flat/world.h"
#include "kernel/shapes/intersection.h"

/* The spare lanes take the junk of a packed store, and keep the arrays out of step in the cache. */
typedef float PathFloats[MAX_BATCH_PATHS + 16];
typedef uint32_t PathWords[MAX_BATCH_PATHS + 16];

typedef struct {
    _Alignas(64) PathFloats origin[3];
    PathFloats direction[3];
    PathFloats time;     /* from 0 to 1 while the shutter is open; only in a world that moves */
    PathFloats distance; /* how far to look, and then how far the hit is */
    PathWords shape;     /* what was hit */
    PathWords
        instance_path[MAX_LEVELS]; /* 1 more than the index of each instance around it; then 0 */
    PathFloats stamina;            /* the optical depth of fog that it has yet to get through */
    PathWords seed; /* of its draws in fog that varies; only in a world that has some */
    uint32_t count;
} RayQueue;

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
        move_packed(queue->instance_path[level], from, to, bits);
}

INLINE Mask missed_at(const RayQueue *rays, uint32_t at) {
    return lanes_in_use(at, rays->count) & of_kind(load_words(&rays->shape[at]), KIND_NONE);
}

/* These three are for one ray, not a vector. */
INLINE void copy_hit(const FlatWorld *world, RayQueue *to, uint32_t place, const RayQueue *from,
                     uint32_t at) {
    to->distance[place] = from->distance[at];
    to->shape[place] = from->shape[at];
    for (uint32_t level = 0; level < world->levels; level++)
        to->instance_path[level][place] = from->instance_path[level][at];
}

INLINE void copy_ray(const FlatWorld *world, RayQueue *to, uint32_t place, const RayQueue *from,
                     uint32_t at) {
    for (int axis = 0; axis < 3; axis++) {
        to->origin[axis][place] = from->origin[axis][at];
        to->direction[axis][place] = from->direction[axis][at];
    }
    to->time[place] = from->time[at];
    copy_hit(world, to, place, from, at);
}

/* For a hit that is in no instance. */
INLINE void clear_instance_path(const FlatWorld *world, RayQueue *queue, uint32_t at) {
    for (uint32_t level = 0; level < world->levels; level++) queue->instance_path[level][at] = 0;
}
