/* The steps by which a ray goes into an instance, and out again. */
#pragma once

#include "kernel/shapes/chain.h"
#include "kernel/traversal/aim.h"
#include "kernel/traversal/fog.h"

/* Aims the next slot of up to LANES rays, in the space of the instance that each has come to. */
INLINE void aim_inside(const Walk *walk, const Steps *steps, uint32_t at) {
    Flock *flock = walk->flock;
    Chains chains;
    Words slots = {0};
    Floats time = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t step = at + lane < steps->count ? at + lane : at, slot = steps->slot[step];
        const FlatInstance *instance = instance_at(flock->model[slot], ref_index(steps->ref[step]));
        chains.first[lane] = flock->model[slot]->links + instance->first_link;
        chains.count[lane] = instance->link_count;
        slots[lane] = slot;
        if (walk->world->moves) time[lane] = walk->queue->time[walk->first + slot % FLOCK];
    }
    Floats aim[AIM_ROWS];
    Rays rays = rays_in_slots(flock, slots);
    chain_rays_inward(&chains, time, &rays);
    take_aim(walk, aim, rays);
    for (size_t lane = 0; lane < LANES; lane++)
        for (size_t row = 0; row < AIM_ROWS; row++)
            flock->aim[row][slots[lane] + FLOCK].word = ((Words)aim[row])[lane];
}

APART void enter_instances(const Walk *walk) {
    Flock *flock = walk->flock;
    Steps *steps = &flock->waiting[KIND_INSTANCE];
    for (uint32_t at = 0; at < steps->count; at += LANES) aim_inside(walk, steps, at);
    for (uint32_t i = 0; i < steps->count; i++) {
        uint32_t index = ref_index(steps->ref[i]);
        const FlatModel *model = instance_at(flock->model[steps->slot[i]], index)->model;
        size_t slot = steps->slot[i] += FLOCK;
        flock->model[slot] = model;
        flock->instance[slot] = index;
        push_step(walk, slot % FLOCK, ref_make(KIND_EXIT, 0));
        push_step(walk, slot % FLOCK, model->root);
        push_step(walk, slot % FLOCK, model->loose_root);
    }
}

INLINE void leave_instances(const Walk *walk) {
    Steps *steps = &walk->flock->waiting[KIND_EXIT];
    for (uint32_t i = 0; i < steps->count; i++) {
        if (is_in_fog(walk) && steps->slot[i] < 2 * FLOCK) pass_through_fog(walk, steps->slot[i]);
        steps->slot[i] -= FLOCK;
    }
}

INLINE void record_trail(const Walk *walk, size_t slot) {
    size_t ray = slot % FLOCK;
    for (size_t level = 0, inner = ray + FLOCK; level < walk->world->levels;
         level++, inner += FLOCK)
        walk->queue->trail[level][walk->first + ray] =
            inner <= slot ? walk->flock->instance[inner] + 1 : 0;
}
