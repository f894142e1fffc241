/* The memory that one thread traces in. The kernel allocates nothing itself. */
#pragma once

#include "kernel/traverse.h"

typedef struct {
    _Alignas(64) PathQueue queue;
    _Alignas(64) Flock flock;
    Float4 light[MAX_BATCH_PATHS]; /* a slot for each path */
    _Alignas(64) uint32_t stacks[];
} Workspace;

static inline size_t workspace_size(const FlatWorld *world) {
    return sizeof(Workspace) + sizeof(uint32_t) * 2 * FLOCK * stack_stride(world);
}

INLINE Stacks workspace_stacks(Workspace *space, const FlatWorld *world) {
    uint32_t stride = stack_stride(world);
    return (Stacks){space->stacks, (float *)(space->stacks + (size_t)FLOCK * stride), stride};
}
