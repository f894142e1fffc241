/* Brings rays to the sdfs that they meet, many to a march: those of a flock that wait at the same
 * field, or a whole queue for an sdf that is loose. */
#pragma once

#include "kernel/shapes/march.h"
#include "kernel/traversal/candidates.h"

INLINE const FlatSdf *sdf_at_step(const Walk *walk, const Steps *steps, uint32_t step) {
    return shape_record(model_in(walk, steps->slot[step]), steps->ref[step]);
}

/* Up to LANES steps, from `at` to `end`. A marcher's id is its step. */
INLINE void enlist_steps(const Walk *walk, const Steps *steps, uint32_t at, uint32_t end) {
    Places records;
    Words slots = {0};
    Floats reach = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t step = at + lane < end ? at + lane : at;
        records.at[lane] = sdf_at_step(walk, steps, step);
        slots[lane] = steps->slot[step];
        reach[lane] = reach_in(walk, slots[lane]) / lead_of(records.at[lane]);
    }
    Affines map = gather_affines(&records, offsetof(FlatSdf, affine), splat(0));
    enlist_marchers(sdf_at_step(walk, steps, at)->field, &walk->flock->march, lanes_in_use(at, end),
                    lane_numbers() + at,
                    rays_inward(&map.inward, map.position, rays_in_slots(walk->flock, slots)),
                    reach);
}

/* Makes candidates of the crossings that the last round found, and counts them. */
INLINE uint32_t offer_crossings(const Walk *walk, const Steps *steps) {
    const March *march = &walk->flock->march;
    Candidates *candidates = &walk->flock->candidates;
    uint32_t found = 0;
    for (uint32_t i = 0; i < march->found; i++) {
        uint32_t step = march->ids[i], slot = steps->slot[step];
        float distance = march->distances[i] * lead_of(&sdf_at_step(walk, steps, step)->skin);
        candidates->slot[found] = slot;
        candidates->distance[found] = distance;
        candidates->shape[found] = steps->ref[step] + march->faces[i];
        found += distance > 0 && distance <= reach_in(walk, slot);
    }
    return found;
}

APART void visit_sdfs(const Walk *walk) {
    Flock *flock = walk->flock;
    Steps *steps = &flock->waiting[KIND_SDF];
    MarchGoal goal = is_in_fog(walk)          ? MARCH_THROUGH
                     : walk->goal == FIND_ANY ? MARCH_TO_ANY
                                              : MARCH_TO_FIRST;
    const void *fields[FLOCK];
    for (uint32_t i = 0; i < steps->count; i++) fields[i] = sdf_at_step(walk, steps, i)->field;
    for (uint32_t first = 0, end; first < steps->count; first = end) {
        end = gather_alike(steps, fields, first);
        for (uint32_t at = first; at < end; at += LANES) enlist_steps(walk, steps, at, end);
        while (flock->march.count > 0) {
            march_round(fields[first], &flock->registers, &flock->march, goal);
            accept_candidates(walk, offer_crossings(walk, steps));
        }
    }
}

INLINE void keep_crossings(const FlatWorld *world, const March *march, const Loose *loose,
                           RayQueue *queue) {
    for (uint32_t i = 0; i < march->found; i++) {
        uint32_t ray = march->ids[i];
        float distance = march->distances[i] * loose->lead;
        if (!(distance > 0 && distance < queue->distance[ray])) continue;
        queue->distance[ray] = distance;
        queue->shape[ray] = loose->shape + march->faces[i];
        clear_trail(world, queue, ray);
    }
}

/* The march is filled up again before each round. */
INLINE void march_queue(const FlatWorld *world, Flock *flock, RayQueue *queue, const Loose *loose,
                        MarchGoal goal) {
    const FlatSdf *sdf = shape_record(world->top, loose->shape);
    Matrices inward = splat_inward(&sdf->affine);
    March *march = &flock->march;
    for (uint32_t at = 0; at < queue->count || march->count > 0;) {
        for (; at < queue->count && march->count + LANES <= POOL; at += LANES) {
            Mask open = lanes_in_use(at, queue->count);
            if (goal == MARCH_TO_ANY) open &= of_kind(load_words(&queue->shape[at]), KIND_NONE);
            Rays rays = rays_inward(&inward, splat_position(&sdf->affine), load_rays(queue, at));
            enlist_marchers(sdf->field, march, open, lane_numbers() + at, rays,
                            load(&queue->distance[at]) / loose->lead);
        }
        march_round(sdf->field, &flock->registers, march, goal);
        keep_crossings(world, march, loose, queue);
    }
}

/* They come after all else, because a nearer hit cuts a march short. */
APART void march_loose_sdfs(const FlatWorld *world, Flock *flock, RayQueue *queue, MarchGoal goal) {
    const FlatModel *model = world->top;
    for (const Loose *loose = model->loose; loose < model->loose + model->loose_count; loose++)
        if (ref_kind(loose->shape) == KIND_SDF) march_queue(world, flock, queue, loose, goal);
}
