/* Brings rays to the sdfs that they meet, many to a march: those of a stream that wait at the same
 * field, or a whole queue for an sdf that is loose. */
#pragma once

#include "kernel/shapes/march.h"
#include "kernel/traversal/candidates.h"

INLINE const FlatSdf *sdf_at_step(const Traversal *traversal, const Steps *steps, uint32_t step) {
    return shape_record(geometry_in(traversal, steps->slot[step]), steps->ref[step]);
}

/* Up to LANES steps, from `at` to `end`. A marcher's id is its step. */
INLINE void enlist_steps(const Traversal *traversal, const Steps *steps, uint32_t at,
                         uint32_t end) {
    Places records;
    Words slots = {0};
    Floats reach = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t step = at + lane < end ? at + lane : at;
        records.at[lane] = sdf_at_step(traversal, steps, step);
        slots[lane] = steps->slot[step];
        reach[lane] = reach_in(traversal, slots[lane]);
    }
    Affines map = gather_affines(&records, offsetof(FlatSdf, affine), splat(0));
    enlist_marchers(sdf_at_step(traversal, steps, at)->field, &traversal->stream->march,
                    lanes_in_use(at, end), lane_numbers() + at,
                    rays_inward(&map.inward, map.position, rays_in_slots(traversal->stream, slots)),
                    reach);
}

/* Makes candidates of the crossings that the last round found, and counts them. */
INLINE uint32_t offer_crossings(const Traversal *traversal, const Steps *steps) {
    const March *march = &traversal->stream->march;
    Candidates *candidates = &traversal->stream->candidates;
    uint32_t found = 0;
    for (uint32_t i = 0; i < march->found; i++) {
        uint32_t step = march->ids[i], slot = steps->slot[step];
        float distance = march->distances[i];
        candidates->slot[found] = slot;
        candidates->distance[found] = distance;
        candidates->shape[found] = steps->ref[step] + march->faces[i];
        found += distance > 0 && distance <= reach_in(traversal, slot);
    }
    return found;
}

APART void visit_sdfs(const Traversal *traversal) {
    RayStream *stream = traversal->stream;
    Steps *steps = &stream->waiting[KIND_SDF];
    MarchGoal goal = traversal->goal >= FIND_ALL   ? MARCH_THROUGH
                     : traversal->goal == FIND_ANY ? MARCH_TO_ANY
                                                   : MARCH_TO_FIRST;
    const void *fields[STREAM_RAYS];
    for (uint32_t i = 0; i < steps->count; i++) fields[i] = sdf_at_step(traversal, steps, i)->field;
    for (uint32_t first = 0, end; first < steps->count; first = end) {
        end = gather_alike(steps, fields, first);
        for (uint32_t at = first; at < end; at += LANES) enlist_steps(traversal, steps, at, end);
        while (stream->march.count > 0) {
            march_round(fields[first], &stream->registers, &stream->march, goal);
            accept_candidates(traversal, offer_crossings(traversal, steps));
        }
    }
}

INLINE void keep_crossings(const FlatWorld *world, const March *march, const Loose *loose,
                           MarchGoal goal, RayQueue *queue) {
    for (uint32_t i = 0; i < march->found; i++) {
        uint32_t ray = march->ids[i];
        float distance = march->distances[i], best = queue->distance[ray];
        if (!(distance > 0)) continue;
        queue->runner_up[ray] = fminf(queue->runner_up[ray], fmaxf(distance, best));
        if (distance >= best) continue;
        if (goal == MARCH_TO_FIRST) queue->distance[ray] = distance;
        set_hit(world, queue, ray, &(Hit){.shape = loose->shape + march->faces[i]});
    }
}

/* The march is filled up again before each round. */
INLINE void march_queue(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                        const Loose *loose, MarchGoal goal) {
    const FlatSdf *sdf = shape_record(world->top, loose->shape);
    Matrices inward = splat_inward(&sdf->affine);
    March *march = &stream->march;
    for (uint32_t at = 0; at < queue->count || march->count > 0;) {
        for (; at < queue->count && march->count + LANES <= POOL; at += LANES) {
            Mask open = lanes_in_use(at, queue->count);
            if (goal == MARCH_TO_ANY) open &= of_kind(load_words(&queue->shape[at]), KIND_NONE);
            Rays rays = rays_inward(&inward, splat_position(&sdf->affine), load_rays(queue, at));
            enlist_marchers(sdf->field, march, open, lane_numbers() + at, rays,
                            goal == MARCH_TO_ANY ? load(&queue->distance[at])
                                                 : tie_reach_at(world, queue, at));
        }
        march_round(sdf->field, &stream->registers, march, goal);
        keep_crossings(world, march, loose, goal, queue);
    }
}

/* They come after all else, because a nearer hit cuts a march short. */
APART void march_loose_sdfs(const FlatWorld *world, RayStream *stream, RayQueue *queue,
                            MarchGoal goal) {
    const FlatGeometry *geometry = world->top;
    for (const Loose *loose = geometry->loose; loose < geometry->loose + geometry->loose_count;
         loose++)
        if (ref_kind(loose->shape) == KIND_SDF) march_queue(world, stream, queue, loose, goal);
}
