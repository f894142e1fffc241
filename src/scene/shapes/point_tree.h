/* A k-d tree of a mesh's vertices, with a box at each node. Only the few leaves that stick out need
 * be looked at to bound the mesh, however it is turned. */
#pragma once

#include "math/extent.h"
#include "scene/shape.h"

enum { POINTS_IN_A_LEAF = 32 };

/* Node n has the children 2n and 2n + 1, each with half of its points. The root is node 1. */
struct PointTree {
    size_t count;
    uint32_t *points; /* the vertices that faces use, in the order of the leaves */
    Extent boxes[];
};

typedef struct {
    size_t number, first, count;
} PointNode;

static inline PointNode point_tree_root(const PointTree *tree) {
    return (PointNode){1, 0, tree->count};
}

static inline PointNode point_node_child(PointNode node, bool is_second) {
    size_t half = node.count / 2;
    return is_second ? (PointNode){2 * node.number + 1, node.first + half, node.count - half}
                     : (PointNode){2 * node.number, node.first, half};
}

/* The mesh's own, or NULL as long as that would not repay its making. */
const PointTree *point_tree_of(const Mesh *mesh);
