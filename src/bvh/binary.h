/* The first stage of a build: a binary tree, split by the surface area heuristic. */
#pragma once

#include "bvh/bvh.h"

typedef struct {
    Box box;
    uint32_t first, count; /* the items below it */
    uint32_t left;         /* the right child comes next; 0 for a leaf */
} BinaryNode;

/* The root is node 0, and children come after their parent. */
typedef struct {
    BinaryNode *nodes;
    uint32_t count;
} BinaryTree;

/* For one item or more. The caller frees `nodes`. */
bool binary_build(BinaryTree *tree, BvhItem *items, uint32_t count, uint32_t leaf_size, int threads,
                  RtError *error);
