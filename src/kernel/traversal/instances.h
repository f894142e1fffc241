/* The steps by which a ray goes into an instance, and out again. */
#pragma once

#include "kernel/shapes/transform_stack.h"
#include "kernel/traversal/fog.h"
#include "kernel/traversal/slots.h"

/* The rays of up to LANES steps from `at` to `end`, in the space of the instance that each has come
 * to. */
INLINE Rays rays_in_instances(const Traversal *traversal, const Steps *steps, uint32_t at,
                              uint32_t end, Words *slots, Floats *time) {
    RayStream *stream = traversal->stream;
    TransformStacks stacks;
    *slots = splat_word(0);
    *time = splat(0);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t step = at + lane < end ? at + lane : at, slot = steps->slot[step];
        const FlatInstance *instance =
            instance_at(stream->geometry[slot], ref_index(steps->ref[step]));
        stacks.first[lane] = stream->geometry[slot]->transforms + instance->first_transform;
        stacks.count[lane] = instance->transform_count;
        (*slots)[lane] = slot;
        if (traversal->world->moves)
            (*time)[lane] = traversal->queue->time[traversal->first + slot % STREAM_RAYS];
    }
    Rays rays = rays_in_slots(stream, *slots);
    rays_through_stacks(&stacks, *time, &rays);
    return rays;
}

/* Prepares the next slot of up to LANES rays. */
INLINE void prepare_inside(const Traversal *traversal, const Steps *steps, uint32_t at) {
    RayStream *stream = traversal->stream;
    Words slots;
    Floats rows[SLOT_ROWS], time;
    Rays rays = rays_in_instances(traversal, steps, at, steps->count, &slots, &time);
    prepare_slots(traversal, rows, rays);
    for (size_t lane = 0; lane < LANES; lane++)
        for (size_t row = 0; row < SLOT_ROWS; row++)
            stream->rows[row][slots[lane] + STREAM_RAYS].word = ((Words)rows[row])[lane];
}

APART void enter_instances(const Traversal *traversal) {
    RayStream *stream = traversal->stream;
    Steps *steps = &stream->waiting[KIND_INSTANCE];
    for (uint32_t at = 0; at < steps->count; at += LANES) prepare_inside(traversal, steps, at);
    for (uint32_t i = 0; i < steps->count; i++) {
        uint32_t index = ref_index(steps->ref[i]);
        const FlatGeometry *geometry =
            instance_at(stream->geometry[steps->slot[i]], index)->geometry;
        size_t slot = steps->slot[i] += STREAM_RAYS;
        stream->geometry[slot] = geometry;
        stream->instance[slot] = index;
        push_step(traversal, slot % STREAM_RAYS, ref_make(KIND_EXIT, 0));
        push_step(traversal, slot % STREAM_RAYS, geometry->root);
        push_step(traversal, slot % STREAM_RAYS, geometry->loose_root);
    }
}

INLINE void leave_instances(const Traversal *traversal) {
    Steps *steps = &traversal->stream->waiting[KIND_EXIT];
    for (uint32_t i = 0; i < steps->count; i++) {
        if (is_in_fog(traversal) && steps->slot[i] < 2 * STREAM_RAYS)
            pass_through_fog(traversal, steps->slot[i]);
        steps->slot[i] -= STREAM_RAYS;
    }
}

/* The entry of a slot's instance path at one level. */
INLINE uint32_t instance_around(const Traversal *traversal, size_t slot, size_t level) {
    size_t inner = slot % STREAM_RAYS + (level + 1) * STREAM_RAYS;
    return inner <= slot ? traversal->stream->instance[inner] + 1 : 0;
}

INLINE void record_instance_path(const Traversal *traversal, size_t slot) {
    for (size_t level = 0; level < traversal->world->levels; level++)
        traversal->queue->instance_path[level][traversal->first + slot % STREAM_RAYS] =
            instance_around(traversal, slot, level);
}
