#include "bvh/binary.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "bvh/split.h"
#include <stdlib.h>
#include <string.h>

/* A subtree of fewer items is one thread's job, and stays in that core's cache. */
enum { JOB_ITEMS = 8192 };

typedef struct {
    const BinaryPlan *plan;
    BinaryNode *nodes;
    _Atomic uint32_t node_count;
    uint32_t level_start;
    BinaryNode *scratch; /* room for a job's subtree, for each thread */
} Builder;

/* Moves the items of the first one's kind to the front, and counts them. */
static uint32_t gather_kind(BvhItem *items, uint32_t count) {
    uint32_t same = 1;
    for (uint32_t i = 1; i < count; i++) {
        BvhItem item = items[i];
        if (ref_kind(item.shape) != ref_kind(items->shape)) continue;
        items[i] = items[same];
        items[same++] = item;
    }
    return same;
}

/* The number of the node's items that go to its first child, which for a leaf is all. */
static uint32_t divide(const BinaryPlan *plan, const BinaryNode *node) {
    BvhItem *items = plan->items + node->first;
    uint32_t count = node->count, leaf_size = stands_alone(items->shape) ? 1 : plan->leaf_size;
    uint32_t same = count > plan->leaf_size ? count : gather_kind(items, count);
    return same == count && count > leaf_size ? split_items(items, count, leaf_size) : same;
}

static void add_children(BinaryNode *nodes, BinaryNode *node, uint32_t left, uint32_t front) {
    node->left = left;
    nodes[left] = (BinaryNode){.first = node->first, .count = front};
    nodes[left + 1] = (BinaryNode){.first = node->first + front, .count = node->count - front};
}

/* Children come after their parent, so going backward grows the boxes up the tree. */
static void fit_boxes(BinaryNode *nodes, uint32_t count, const BvhItem *items) {
    while (count-- > 0) {
        BinaryNode *node = &nodes[count];
        Box box =
            node->left ? box_union(nodes[node->left].box, nodes[node->left + 1].box) : box_empty();
        for (uint32_t i = 0; !node->left && i < node->count; i++)
            box = box_union(box, item_box(&items[node->first + i]));
        node->box = box;
        if (!node->left) node->shape = items[node->first].shape;
    }
}

/* Builds all below a node in the thread's own room, and then moves that into the tree at once. */
static void build_subtree(Builder *builder, BinaryNode *root, BinaryNode *own) {
    uint32_t count = 1;
    own[0] = *root;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t front = divide(builder->plan, &own[i]);
        if (front == own[i].count) continue;
        add_children(own, &own[i], count, front);
        count += 2;
    }
    fit_boxes(own, count, builder->plan->items);
    uint32_t shift = (builder->node_count += count - 1) - count;
    for (uint32_t i = 0; i < count; i++) own[i].left += own[i].left ? shift : 0;
    *root = own[0];
    memcpy(builder->nodes + shift + 1, own + 1, (count - 1) * sizeof *own);
}

static bool split_if_large(void *context, size_t index, int worker) {
    (void)worker;
    Builder *builder = context;
    BinaryNode *node = &builder->nodes[builder->level_start + index];
    if (node->count >= JOB_ITEMS)
        add_children(builder->nodes, node, (builder->node_count += 2) - 2,
                     divide(builder->plan, node));
    return true;
}

static size_t job_nodes(const BinaryPlan *plan) {
    return 2 * (size_t)(plan->count < JOB_ITEMS ? plan->count : JOB_ITEMS);
}

static bool finish_if_small(void *context, size_t index, int worker) {
    Builder *builder = context;
    if (!builder->nodes[index].left)
        build_subtree(builder, &builder->nodes[index],
                      builder->scratch + (size_t)worker * job_nodes(builder->plan));
    return true;
}

/* The top goes a level at a time: its nodes own separate items, so threads can split them side by
 * side. */
static void build(Builder *builder, int threads) {
    const BinaryPlan *plan = builder->plan;
    builder->nodes[0] = (BinaryNode){.count = plan->count};
    if (plan->divide > 0 && plan->divide < plan->count) {
        add_children(builder->nodes, builder->nodes, 1, plan->divide);
        builder->node_count = 3;
        builder->level_start = 1;
    }
    for (uint32_t end; builder->level_start < (end = builder->node_count);
         builder->level_start = end)
        parallel_for(threads, end - builder->level_start, split_if_large, builder);
    uint32_t top = builder->node_count;
    parallel_for(threads, top, finish_if_small, builder);
    fit_boxes(builder->nodes, top, plan->items);
}

bool binary_build(BinaryTree *tree, const BinaryPlan *plan, RtError *error) {
    int useful = 1 + (int)(plan->count / JOB_ITEMS),
        threads = plan->threads < useful ? plan->threads : useful;
    Builder builder = {
        plan, allocate(2 * (size_t)plan->count, sizeof(BinaryNode), error), 1, 0,
        allocate_aligned((size_t)threads * job_nodes(plan), sizeof(BinaryNode), error)};
    bool ok = builder.nodes && builder.scratch;
    if (ok) build(&builder, threads);
    free(builder.scratch);
    *tree = (BinaryTree){builder.nodes, builder.node_count};
    return ok;
}
