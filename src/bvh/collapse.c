#include "bvh/collapse.h"
#include "base/memory.h"

typedef struct {
    float cost;
    uint32_t left_places;
} Share;

static float *cost_at(const Collapse *collapse, uint32_t node, uint32_t places) {
    return &collapse->costs[(size_t)node * collapse->width + places - 1];
}

/* The best way to share two or more places between a node's two subtrees. */
static Share best_share(const Collapse *collapse, uint32_t node, uint32_t places) {
    uint32_t left = collapse->tree->nodes[node].left;
    Share best = {INFINITY, 1};
    for (uint32_t given = 1; given < places; given++) {
        float cost = *cost_at(collapse, left, given) + *cost_at(collapse, left + 1, places - given);
        if (cost < best.cost) best = (Share){cost, given};
    }
    return best;
}

bool collapse_plan(Collapse *collapse, const BinaryTree *tree, uint32_t width, RtError *error) {
    /* Leaves keep a cost of 0: they are the same in every tree. */
    *collapse =
        (Collapse){tree, width, allocate((size_t)tree->count * width, sizeof(float), error)};
    if (!collapse->costs) return false;
    for (uint32_t node = tree->count; node-- > 0;) {
        if (!tree->nodes[node].left) continue;
        float whole = box_area(tree->nodes[node].box) + best_share(collapse, node, width).cost;
        *cost_at(collapse, node, 1) = whole;
        for (uint32_t places = 2; places <= width; places++) {
            float opened = best_share(collapse, node, places).cost;
            *cost_at(collapse, node, places) = opened < whole ? opened : whole;
        }
    }
    return true;
}

static uint32_t open_node(const Collapse *collapse, uint32_t node, uint32_t places,
                          uint32_t *children) {
    uint32_t given = best_share(collapse, node, places).left_places, count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t child = collapse->tree->nodes[node].left + side,
                 room = side ? places - given : given;
        if (*cost_at(collapse, child, room) < *cost_at(collapse, child, 1))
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
