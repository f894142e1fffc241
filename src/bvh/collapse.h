/* The second stage of a build: which binary nodes become wide nodes.
 *
 * A wide node costs a ray the same however full it is, so the best tree is the one whose nodes
 * have the least area in all. Dynamic programming finds it, as in Ylitie et al., "Efficient
 * Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs". */
#pragma once

#include "bvh/binary.h"

typedef struct {
    const BinaryTree *tree;
    uint32_t width;
    float *costs; /* for each inner node and n up to `width`: its subtree as at most n children */
} Collapse;

/* The caller frees `costs`. */
bool collapse_plan(Collapse *collapse, const BinaryTree *tree, uint32_t width, RtError *error);

/* Lists the children of the wide node that stands for an inner binary node, and counts them. */
uint32_t collapse_children(const Collapse *collapse, uint32_t node,
                           uint32_t children[BVH_MAX_WIDTH]);
