/* Builds the kernel's BVH over boxes, whatever is in them. The BVH depends on the boxes alone,
 * not on the number of threads. */
#pragma once

#include "base/error.h"
#include "kernel/flat/bvh.h"
#include "math/box.h"

enum { BVH_MAX_WIDTH = 16 };

/* A primitive: its box, and in the box's spare lane its Ref. */
typedef union {
    Box box;
    struct {
        float low[3];
        Ref shape;
    };
} BvhItem;

/* Without the Ref, which as a float may be a denormal and so slow down arithmetic. */
static inline Box item_box(const BvhItem *item) {
    return (Box){(Float4)((Int4)item->box.low & (Int4){-1, -1, -1, 0}), item->box.high};
}

/* A run of items of one kind, and where the table for them starts. */
typedef struct {
    uint32_t first, count, row;
} BvhLeaf;

typedef struct {
    Cell *nodes; /* laid out as kernel/flat/bvh.h says */
    BvhLeaf *leaves;
    size_t node_count, leaf_count, leaf_rows;
    Ref roots[2];
    uint32_t stack_size;
} Bvh;

/* Builds one BVH over the first `divide` items and one over the rest, and reorders them. A node
 * has up to `width` children, and a leaf up to `width` items. An instance or sdf needs no leaf. The
 * caller frees `nodes` and `leaves`, whether or not the build succeeds. */
bool bvh_build(Bvh *bvh, BvhItem *items, uint32_t count, uint32_t divide, uint32_t width,
               int threads, RtError *error);
