#include "scene/shapes/point_tree.h"
#include "base/memory.h"
#include <stdlib.h>

/* A tree costs about as much as so many walks over all faces. */
enum { WALKS_WITHOUT_TREE = 8, FEWEST_PAIRS = 256 };

typedef struct {
    PointTree *tree;
    const RtVec3 *vertices;
} Builder;

static double coordinate(const Builder *builder, uint32_t point, int axis) {
    return ((const double *)&builder->vertices[point])[axis];
}

/* Hoare's selection: no point before `middle` is then farther along the axis than one after it. */
static void split(const Builder *builder, uint32_t *points, ptrdiff_t count, int axis) {
    ptrdiff_t low = 0, high = count - 1, middle = count / 2;
    while (low < high) {
        uint64_t chance = (uint64_t)(high + count * low) * 0x9E3779B97F4A7C15U >> 32;
        double pivot =
            coordinate(builder, points[low + (ptrdiff_t)chance % (high - low + 1)], axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (coordinate(builder, points[left], axis) < pivot) left++;
            while (coordinate(builder, points[right], axis) > pivot) right--;
            if (left > right) break;
            uint32_t point = points[left];
            points[left++] = points[right];
            points[right--] = point;
        }
        if (right < middle) low = left;
        if (middle < left) high = right;
    }
}

static Extent box_of(const Builder *builder, PointNode node, size_t step) {
    Extent box = extent_empty();
    for (size_t i = node.first; i < node.first + node.count; i += step) {
        RtVec3 point = builder->vertices[builder->tree->points[i]];
        box = extent_union(box, (Extent){point, point});
    }
    return box;
}

/* A few of the points choose the axis. */
static Extent build(const Builder *builder, PointNode node) {
    Extent *box = &builder->tree->boxes[node.number];
    if (node.count <= POINTS_IN_A_LEAF) return *box = box_of(builder, node, 1);
    RtVec3 reach = extent_reach(box_of(builder, node, node.count / 8));
    int axis = reach.x == rt_largest(reach) ? 0 : reach.y == rt_largest(reach) ? 1 : 2;
    split(builder, builder->tree->points + node.first, (ptrdiff_t)node.count, axis);
    return *box = extent_union(build(builder, point_node_child(node, false)),
                               build(builder, point_node_child(node, true)));
}

static void list_points(PointTree *tree, const Mesh *mesh) {
    uint32_t *is_used = tree->points;
    for (size_t i = 0; i < 4 * mesh->compound.base.primitives; i++)
        is_used[mesh->pairs[i / 4].corners[i % 4]] = true;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (is_used[vertex]) tree->points[tree->count++] = vertex;
}

/* In one block. */
static PointTree *point_tree_new(const Mesh *mesh) {
    size_t leaves = 1;
    while (leaves * POINTS_IN_A_LEAF < mesh->vertex_count) leaves *= 2;
    size_t size = sizeof(PointTree) + 2 * leaves * sizeof(Extent);
    PointTree *tree = allocate(1, size + mesh->vertex_count * sizeof(uint32_t), &(RtError){{0}});
    if (!tree) return NULL;
    tree->points = (uint32_t *)&tree->boxes[2 * leaves];
    list_points(tree, mesh);
    build(&(Builder){tree, mesh->vertices}, point_tree_root(tree));
    return tree;
}

/* Only one thread finds the count at its limit. */
const PointTree *point_tree_of(const Mesh *mesh) {
    Mesh *own = (Mesh *)mesh;
    if (!own->point_tree && mesh->compound.base.primitives >= FEWEST_PAIRS &&
        own->walks++ == WALKS_WITHOUT_TREE)
        own->point_tree = point_tree_new(mesh);
    return own->point_tree;
}
