/* How the surfaces that rays have hit move while the shutter is open. */
#pragma once

#include "kernel/shading/shading.h"

typedef struct {
    Mask moves;
    Lookup lookup; /* only if any does */
} Motion;

INLINE bool stack_moves(const TransformStacks *stacks, uint32_t lane) {
    for (uint32_t i = 0; i < stacks->count[lane]; i++)
        if (transform_travels(&stacks->first[lane][i]) || stacks->first[lane][i].turns != 0)
            return true;
    return false;
}

APART void find_motion(Motion *motion, const FlatWorld *world, const RayQueue *rays, uint32_t at,
                       Mask chosen) {
    Lookup *lookup = &motion->lookup;
    look_up_hits(lookup, world, rays, at, chosen);
    uint32_t bits = bits_of(of_kind(lookup->shape, KIND_MOVING_SPHERE));
    for (uint32_t level = 0; level < lookup->levels; level++)
        for (uint32_t lane = 0; lane < LANES; lane++)
            bits |= (uint32_t)stack_moves(&lookup->stacks[level], lane) << lane;
    for (uint32_t lane = 0; has_deforming_meshes(world) && lane < LANES; lane++)
        bits |= (uint32_t)(motion_of_pair(lookup->geometries[lane], lookup->shape[lane]) != NULL)
                << lane;
    motion->moves = mask_of_lanes(bits);
}

/* For the `chosen` hits of the rays at `at`. */
INLINE void open_motion(Motion *motion, const FlatWorld *world, const RayQueue *rays, uint32_t at,
                        Mask chosen) {
    motion->moves = (Mask){0};
    if (world->moves) find_motion(motion, world, rays, at, chosen);
}

/* Takes a point and a unit direction along with each surface, from one time to another. */
APART Rays carried(const Motion *motion, Floats from, Floats to, Rays rays) {
    const Lookup *lookup = &motion->lookup;
    Rays moved = rays;
    for (uint32_t level = 0; level < lookup->levels; level++)
        rays_through_stacks(&lookup->stacks[level], from, &moved);
    moved.origin =
        add_scaled(moved.origin, to - from, velocity_of_deformation(lookup, moved.origin, from));
    moved.origin = add(moved.origin, travel_of(lookup, to - from));
    for (uint32_t level = lookup->levels; level-- > 0;)
        for (uint32_t number = tallest_stack(&lookup->stacks[level]); number-- > 0;) {
            Transforms transforms = transforms_at(&lookup->stacks[level], number, to);
            moved = (Rays){point_outward(&transforms, moved.origin),
                           direction_outward(&transforms, moved.direction)};
        }
    return (Rays){choose3(motion->moves, moved.origin, rays.origin),
                  choose3(motion->moves, unit(moved.direction), rays.direction)};
}
