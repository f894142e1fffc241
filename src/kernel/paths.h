/* The paths of a batch that are still going, with an array for each number that a path carries. */
#pragma once

#include "kernel/sampler.h"
#include "kernel/shapes.h"

/* The spare lanes take the junk of a packed store, and keep the arrays out of step in the cache. */
typedef float PathFloats[MAX_BATCH_PATHS + 16];
typedef uint32_t PathWords[MAX_BATCH_PATHS + 16];

typedef struct {
    PathFloats origin[3], direction[3], weight[3];
    PathWords slot, pixel_key, reversed_index;
    PathFloats hit_distance;
    PathWords hit_shape;
    uint32_t count;
} PathQueue;

/* LANES paths, out of the queue and in registers. */
typedef struct {
    Rays rays;
    Vecs weight; /* the share of the light along the ray that reaches the camera */
    Words slot;  /* where the path's light is added up; paths move in the queue, and slots do not */
    Sampler sampler;
} Paths;

INLINE Vecs load3(PathFloats from[3], uint32_t at) {
    return (Vecs){load(&from[0][at]), load(&from[1][at]), load(&from[2][at])};
}

INLINE Rays load_rays(PathQueue *queue, uint32_t at) {
    return (Rays){load3(queue->origin, at), load3(queue->direction, at)};
}

INLINE Paths load_paths(PathQueue *queue, uint32_t at) {
    Sampler sampler = {load_words(&queue->pixel_key[at]), load_words(&queue->reversed_index[at])};
    return (Paths){load_rays(queue, at), load3(queue->weight, at), load_words(&queue->slot[at]),
                   sampler};
}

INLINE Hits load_hits(const PathQueue *queue, uint32_t at) {
    return (Hits){load(&queue->hit_distance[at]), load_words(&queue->hit_shape[at])};
}

INLINE void store_packed3(PathFloats to[3], uint32_t at, Vecs v, uint32_t bits) {
    store_packed(&to[0][at], (Words)v.x, bits);
    store_packed(&to[1][at], (Words)v.y, bits);
    store_packed(&to[2][at], (Words)v.z, bits);
}

/* Writes the chosen paths side by side from `at` on, and returns where they end. Packing a queue
 * into itself is safe, because the writing never gets ahead of the reading. */
INLINE uint32_t store_paths(PathQueue *queue, uint32_t at, const Paths *paths, uint32_t bits) {
    store_packed3(queue->origin, at, paths->rays.origin, bits);
    store_packed3(queue->direction, at, paths->rays.direction, bits);
    store_packed3(queue->weight, at, paths->weight, bits);
    store_packed(&queue->slot[at], paths->slot, bits);
    store_packed(&queue->pixel_key[at], paths->sampler.pixel_key, bits);
    store_packed(&queue->reversed_index[at], paths->sampler.reversed_index, bits);
    return at + count_bits(bits);
}

INLINE void store_hits(PathQueue *queue, uint32_t at, Hits hits, uint32_t bits) {
    store_packed(&queue->hit_distance[at], (Words)hits.distance, bits);
    store_packed(&queue->hit_shape[at], hits.shape, bits);
}
