/* The memory that one thread traces in. The kernel allocates nothing itself. */
#pragma once

#include "kernel/paths.h"
#include "kernel/traversal/stream.h"

/* Rays toward lights, and what each adds to its path's slot if it gets there. */
typedef struct {
    RayQueue rays;
    PathFloats contribution[3];
    PathWords slot, light;
} ShadowQueue;

/* Where a path's ray ends, and what the path knew of the bounce that it began at; see panes.h. */
typedef struct {
    float distance, pdf, normal[3];
} Leg;

/* It starts as zeros, and a Flock follows it. Both shadow queues are empty until paths scatter,
 * so the stages before that borrow them. */
typedef struct {
    PathQueue paths;
    ShadowQueue shadows, skyward;  /* toward the lights, and toward the sky */
    PathFloats reaches;            /* of the shadow rays, while they are a catcher's probes */
    Float4 light[MAX_BATCH_PATHS]; /* a slot for each path */
    Leg legs[MAX_BATCH_PATHS];     /* by slot; only in a world with panes */
} Workspace;

static inline size_t workspace_size(const FlatWorld *world) {
    return sizeof(Workspace) + stream_size(world);
}

INLINE RayStream *stream_of(Workspace *space) { return (RayStream *)(space + 1); }
INLINE Registers *registers_of(Workspace *space) { return &stream_of(space)->registers; }

/* NaN, which would spoil a whole pixel, counts as no light. */
INLINE void add_light(Workspace *space, Words slot, Mask chosen, Vecs light) {
    Floats total = sum_of(light);
    for (uint32_t bits = bits_of(chosen & (total > 0) & (total < 1e36F)); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        space->light[slot[lane]] += (Float4){light.x[lane], light.y[lane], light.z[lane], 0};
    }
}
