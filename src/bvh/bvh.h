/* Builds the kernel's tree over boxes, whatever is in them. The tree depends on the boxes alone,
 * not on the number of threads. */
#pragma once

#include "base/error.h"
#include "kernel/flat.h"
#include "math/box.h"
#include <stddef.h>

enum { BVH_MAX_WIDTH = 16 };

/* A primitive: its box, and in the box's spare lane its Ref. */
typedef union {
    Box box;
    struct {
        float low[3];
        Ref shape;
    };
} BvhItem;

/* A run of items. */
typedef struct {
    uint32_t first, count;
} BvhLeaf;

typedef struct {
    Cell *nodes; /* laid out as kernel/flat.h says; a leaf's Ref has its index in `leaves` */
    BvhLeaf *leaves;
    size_t node_count, leaf_count;
    Ref root;
    uint32_t stack_size;
} Bvh;

/* Reorders `items`. A node has up to `width` children, and a leaf up to `width` items. The caller
 * frees `nodes` and `leaves`, whether or not the build succeeds. */
bool bvh_build(Bvh *bvh, BvhItem *items, uint32_t count, uint32_t width, int threads,
               RtError *error);
