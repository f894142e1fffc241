/* From a shape to the flat arrays and the tree that the kernel reads. */
#pragma once

#include "compile/space.h"
#include "kernel/flat.h"

typedef struct {
    FlatWorld flat;
    Space space;
} World;

/* For a kernel of `lanes` lanes. `shape` may be NULL. A failure leaves nothing to free. */
bool world_compile(World *world, const RtShape *shape, uint32_t lanes, int threads, RtError *error);

/* Leaves all zeros, which may be freed again. */
void world_free(World *world);
