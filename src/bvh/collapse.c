#include "bvh/collapse.h"
#include "base/memory.h"

typedef struct {
    float cost;
    uint32_t left_places;
} Share;

/* By the number of places, less 1. Leaves cost 0: they are the same in every tree. */
static const float *costs_of(const Collapse *collapse, uint32_t node) {
    static const float none[BVH_MAX_WIDTH];
    uint32_t left = collapse->tree->nodes[node].left;
    return left ? &collapse->costs[(size_t)(left / 2) * collapse->width] : none;
}

/* The best way to share two or more places between two subtrees. */
static Share best_share(const float *left, const float *right, uint32_t places) {
    Share best = {INFINITY, 1};
    for (uint32_t given = 1; given < places; given++) {
        float cost = left[given - 1] + right[places - given - 1];
        best.left_places = cost < best.cost ? given : best.left_places;
        best.cost = cost < best.cost ? cost : best.cost;
    }
    return best;
}

bool collapse_plan(Collapse *collapse, const BinaryTree *tree, uint32_t width, RtError *error) {
    *collapse =
        (Collapse){tree, width, allocate((size_t)(tree->count / 2) * width, sizeof(float), error)};
    if (!collapse->costs) return false;
    for (uint32_t number = tree->count; number-- > 0;) {
        const BinaryNode *node = &tree->nodes[number];
        if (!node->left) continue;
        const float *left = costs_of(collapse, node->left),
                    *right = costs_of(collapse, node->left + 1);
        float *costs = &collapse->costs[(size_t)(node->left / 2) * width];
        float whole = costs[0] = box_area(node->box) + best_share(left, right, width).cost;
        for (uint32_t places = 2; places <= width; places++) {
            float opened = best_share(left, right, places).cost;
            costs[places - 1] = opened < whole ? opened : whole;
        }
    }
    return true;
}

static uint32_t open_node(const Collapse *collapse, uint32_t node, uint32_t places,
                          uint32_t *children) {
    uint32_t left = collapse->tree->nodes[node].left, count = 0;
    uint32_t given =
        best_share(costs_of(collapse, left), costs_of(collapse, left + 1), places).left_places;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t child = left + side, room = side ? places - given : given;
        if (costs_of(collapse, child)[room - 1] < costs_of(collapse, child)[0])
            count += open_node(collapse, child, room, children + count);
        else
            children[count++] = child;
    }
    return count;
}

uint32_t collapse_children(const Collapse *collapse, uint32_t node,
                           uint32_t children[BVH_MAX_WIDTH]) {
    return open_node(collapse, node, collapse->width, children);
}
