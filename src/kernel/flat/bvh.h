/* A geometry's BVH. Nodes and leaves are tables of Cells, with a column for each child or shape
 * and as many columns as the kernel has lanes. One ray meets all the columns at once. These are the
 * rows. */
#pragma once

#include "kernel/flat/geometry.h"

enum {
    NODE_LOW_X,
    NODE_HIGH_X,    /* and the same two for y and for z */
    NODE_CHILD = 6, /* the first row of a node or leaf, or an item that stands alone */
    NODE_ORDER,     /* the columns from far to near: four bits for each octant of ray directions */
    NODE_ROWS
};

/* A leaf holds shapes of one kind, and NaN in its unused columns. */
enum { LEAF_SHAPE };
enum { SPHERE_CENTER = 1, SPHERE_RADIUS_SQUARED = 4, SPHERE_VELOCITY };
enum { PAIR_CORNERS = 1, PAIR_VELOCITIES = 13 };
enum {
    SEGMENT_START = 1,
    SEGMENT_START_RADIUS = 4,
    SEGMENT_AXIS,
    SEGMENT_LENGTH = 8,
    SEGMENT_END_RADIUS,
    SEGMENT_MARGIN
};
enum { SOLID_INWARD = 1, SOLID_POSITION = 10, SOLID_CURVE = 13, SOLID_GIRTH, SOLID_BOTTOM };

static const size_t TABLE_ROWS[KINDS] = {
    [KIND_SPHERE] = 5,   [KIND_MOVING_SPHERE] = 8, [KIND_PAIR] = 13,       [KIND_SOLID] = 16,
    [KIND_SEGMENT] = 11, [KIND_MOVING_PAIR] = 25,  [KIND_NODE] = NODE_ROWS};

/* An item of these kinds is a child of a node itself, and is in no leaf. */
static inline bool stands_alone(Ref item) {
    return ref_kind(item) == KIND_INSTANCE || ref_kind(item) == KIND_SDF ||
           ref_kind(item) == KIND_CSG;
}
