/* The faces of a smooth mesh would block light that the curved surface gets, which shows as a
 * staircase along the terminator. So a ray that grazes its face starts on that surface instead,
 * after Hanika, "Hacking the Shadow Terminator". A probe first makes sure that the way there is
 * free: a ball that is sunk in a wall must not see what lies behind that. */
#pragma once

#include "kernel/visibility/visibility.h"

typedef struct {
    RayQueue *queue;
    uint32_t at;
    bool keeps_end; /* as a shadow ray must */
} LiftedRay;

typedef struct {
    RayQueue probes;
    LiftedRay rays[MAX_BATCH_PATHS];
} LiftQueue;

/* Steeper rays need no lift, and keep their contact shadows. */
INLINE Floats lift_toward(const Surface *surface, Vecs direction) {
    return surface->lift * clamp(1.5F - 20 * dot(direction, surface->normal), splat(0), splat(1));
}

INLINE void lift_ray(LiftedRay ray, Float4 lift) {
    RayQueue *queue = ray.queue;
    float reach = ray.keeps_end ? queue->distance[ray.at] : 0, squared = 0;
    Float4 toward = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        queue->origin[axis][ray.at] += lift[axis];
        toward[axis] = reach * queue->direction[axis][ray.at] - lift[axis];
        squared += toward[axis] * toward[axis];
    }
    if (!(reach > 0 && isnormal(squared))) return;
    queue->distance[ray.at] = reach = sqrtf(squared);
    for (size_t axis = 0; axis < 3; axis++) queue->direction[axis][ray.at] = toward[axis] / reach;
}

/* Moves the rays whose way is free, and empties the queue. */
APART void lift_rays(const FlatWorld *world, Tracer *tracer, LiftQueue *lifts) {
    RayQueue *probes = &lifts->probes;
    search_world(world, stream_of(tracer), probes, (Search){.any_hit = true});
    for (uint32_t i = 0; i < probes->count; i++) {
        Float4 up = {probes->direction[0][i], probes->direction[1][i], probes->direction[2][i], 0};
        if (probes->shape[i] == NO_SHAPE) lift_ray(lifts->rays[i], up * probes->distance[i]);
    }
    probes->count = 0;
}

/* For the `wanted` lanes among those that have just been `packed` into a queue, from `first` on. */
APART void queue_lifts(const FlatWorld *world, Tracer *tracer, LiftQueue *lifts, LiftedRay first,
                       uint32_t packed, uint32_t wanted, const Surface *surface, Floats lift) {
    RayQueue *probes = &lifts->probes;
    if (probes->count + LANES > MAX_BATCH_PATHS) lift_rays(world, tracer, lifts);
    for (; wanted; wanted &= wanted - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(wanted), to = probes->count++;
        LiftedRay ray = first;
        ray.at += count_bits(packed & ((1U << lane) - 1));
        lifts->rays[to] = ray;
        for (size_t axis = 0; axis < 3; axis++) {
            probes->origin[axis][to] = ray.queue->origin[axis][ray.at];
            probes->direction[axis][to] = component(surface->normal, axis)[lane];
        }
        probes->time[to] = ray.queue->time[ray.at];
        probes->distance[to] = lift[lane];
    }
}
