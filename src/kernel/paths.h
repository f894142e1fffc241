/* The paths of a batch that are still going. */
#pragma once

#include "kernel/rays.h"
#include "kernel/sampler.h"

typedef struct {
    RayQueue rays;
    PathFloats throughput[3];
    PathWords slot, pixel_key, sample;
    PathFloats pdf, normal[3];
    const SampleTables *tables;
    bool samples_lights; /* at lights or the sky, so `pdf` is kept */
} PathQueue;

/* LANES paths, out of the queue and in registers. */
typedef struct {
    Rays rays;
    Floats time;
    Vecs throughput; /* the share of the light along the ray that reaches the camera */
    Words slot; /* where the path's light is added up; paths move in the queue, and slots do not */
    Sampler sampler;

    /* Of the last bounce, to weigh a light that the ray meets against that light's own samples. */
    Floats pdf; /* 0 if no light was sampled there; see also panes.h */
    Vecs normal;
} Paths;

INLINE Sampler load_sampler(const PathQueue *queue, uint32_t at) {
    return (Sampler){queue->tables, load_words(&queue->pixel_key[at]),
                     load_words(&queue->sample[at])};
}

INLINE Paths load_paths(const FlatWorld *world, const PathQueue *queue, uint32_t at) {
    return (Paths){load_rays(&queue->rays, at),  load_time(world, &queue->rays, at),
                   load3(queue->throughput, at), load_words(&queue->slot[at]),
                   load_sampler(queue, at),      load(&queue->pdf[at]),
                   load3(queue->normal, at)};
}

/* Writes the chosen paths side by side from `at` on, and returns where they end. */
INLINE uint32_t store_paths(const FlatWorld *world, PathQueue *queue, uint32_t at,
                            const Paths *paths, uint32_t bits) {
    store_rays(world, &queue->rays, at, paths->rays, paths->time, bits);
    store_packed3(queue->throughput, at, paths->throughput, bits);
    store_packed(&queue->slot[at], paths->slot, bits);
    store_packed(&queue->pixel_key[at], paths->sampler.pixel_key, bits);
    store_packed(&queue->sample[at], paths->sampler.sample, bits);
    if (queue->samples_lights) store_packed(&queue->pdf[at], (Words)paths->pdf, bits);
    if (world->lights.count > 1) store_packed3(queue->normal, at, paths->normal, bits);
    return at + count_bits(bits);
}
