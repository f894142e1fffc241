/* The first stage of a build: a binary tree, split by the surface area heuristic. */
#pragma once

#include "bvh/bvh.h"

typedef struct {
    Box box;
    uint32_t first, count; /* the items below it */
    uint32_t left;         /* the right child comes next; 0 for a leaf */
    Ref shape;             /* a leaf's first */
} BinaryNode;

/* The root is node 0, and children come after their parent. */
typedef struct {
    BinaryNode *nodes;
    uint32_t count;
} BinaryTree;

typedef struct {
    BvhItem *items;
    uint32_t count;     /* 1 or more */
    uint32_t divide;    /* where the root is to be split, if that is within the items */
    uint32_t leaf_size; /* a leaf holds items of one kind, or one that stands alone */
    int threads;
} BinaryPlan;

/* The caller frees `nodes`, whether or not it succeeds. */
bool binary_build(BinaryTree *tree, const BinaryPlan *plan, RtError *error);
