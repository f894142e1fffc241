#include "bvh/binary.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <stdatomic.h>

enum { BINS = 16, ITEMS_WORTH_A_THREAD = 8192 };

typedef struct {
    BvhItem *items;
    BinaryNode *nodes;
    atomic_uint node_count;
    uint32_t leaf_size;
    uint32_t level_start;
} Builder;

/* Divides the span of a node's item centres into BINS slices on each axis. */
typedef struct {
    Float4 start, scale;
} Binning;

typedef struct {
    Box box;
    uint32_t count;
} Bin;

/* The bins below `bin` on `axis` go left, and the others right. */
typedef struct {
    float cost;
    int axis, bin;
    Bin left, right;
} Split;

static Bin bin_union(Bin a, Bin b) { return (Bin){box_union(a.box, b.box), a.count + b.count}; }

static Bin bin_of_all(const BvhItem *items, uint32_t count) {
    Bin bin = {box_empty(), count};
    for (uint32_t i = 0; i < count; i++) bin.box = box_union(bin.box, item_box(&items[i]));
    return bin;
}

static Binning binning_for(const BvhItem *items, uint32_t count) {
    Box centers = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        Float4 center = box_center(item_box(&items[i]));
        centers = box_union(centers, (Box){center, center});
    }
    return (Binning){centers.low, (BINS - 0.01F) / (centers.high - centers.low + 1e-30F)};
}

static Int4 bins_of(const Binning *binning, Box box) {
    return __builtin_convertvector((box_center(box) - binning->start) * binning->scale, Int4);
}

/* A leaf is tested whole, so items cost by the leaves that they fill. */
static float cost_of(Bin bin, uint32_t leaf_size) {
    uint32_t leaves = (bin.count + leaf_size - 1) / leaf_size;
    return box_area(bin.box) * (float)leaves;
}

static void improve_split(Split *best, const Bin bins[BINS], int axis, uint32_t leaf_size) {
    Bin from[BINS], left = bins[0];
    from[BINS - 1] = bins[BINS - 1];
    for (int bin = BINS - 2; bin > 0; bin--) from[bin] = bin_union(bins[bin], from[bin + 1]);
    for (int bin = 1; bin < BINS && from[bin].count > 0; bin++) {
        float cost = cost_of(left, leaf_size) + cost_of(from[bin], leaf_size);
        if (left.count > 0 && cost < best->cost) *best = (Split){cost, axis, bin, left, from[bin]};
        left = bin_union(left, bins[bin]);
    }
}

/* Its cost is infinite if no plane parts the items' centres. */
static Split best_split(const BvhItem *items, uint32_t count, const Binning *binning,
                        uint32_t leaf_size) {
    Bin bins[3][BINS];
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < BINS; bin++) bins[axis][bin] = (Bin){box_empty(), 0};
    for (uint32_t i = 0; i < count; i++) {
        Box box = item_box(&items[i]);
        Int4 at = bins_of(binning, box);
        for (int axis = 0; axis < 3; axis++)
            bins[axis][at[axis]] = bin_union(bins[axis][at[axis]], (Bin){box, 1});
    }
    Split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) improve_split(&best, bins[axis], axis, leaf_size);
    return best;
}

/* Swaps every item, because a branch on its side would be mispredicted half the time. */
static void partition(BvhItem *items, uint32_t count, const Binning *binning, const Split *split) {
    for (uint32_t i = 0, left = 0; i < count; i++) {
        BvhItem item = items[i];
        items[i] = items[left];
        items[left] = item;
        left += bins_of(binning, item_box(&item))[split->axis] < split->bin;
    }
}

static Split split_at(const BvhItem *items, uint32_t count, uint32_t left) {
    return (Split){.left = bin_of_all(items, left),
                   .right = bin_of_all(items + left, count - left)};
}

static Split split_by_area(BvhItem *items, uint32_t count, uint32_t leaf_size) {
    Binning binning = binning_for(items, count);
    Split split = best_split(items, count, &binning, leaf_size);
    if (!(split.cost < INFINITY)) return split_at(items, count, count / 2);
    partition(items, count, &binning, &split);
    return split;
}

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

static void add_children(Builder *builder, BinaryNode *node, Split split) {
    node->left = atomic_fetch_add(&builder->node_count, 2);
    BinaryNode *children = &builder->nodes[node->left];
    children[0] = (BinaryNode){split.left.box, node->first, split.left.count, 0};
    children[1] =
        (BinaryNode){split.right.box, node->first + split.left.count, split.right.count, 0};
}

static bool split_node(void *context, size_t index, int worker) {
    (void)worker;
    Builder *builder = context;
    BinaryNode *node = &builder->nodes[builder->level_start + index];
    BvhItem *items = builder->items + node->first;
    uint32_t count = node->count,
             leaf_size = ref_kind(items->shape) == KIND_INSTANCE ? 1 : builder->leaf_size;
    uint32_t same = count > builder->leaf_size ? count : gather_kind(items, count);
    if (same < count)
        add_children(builder, node, split_at(items, count, same));
    else if (count > leaf_size)
        add_children(builder, node, split_by_area(items, count, leaf_size));
    return true;
}

/* A level at a time: its nodes own separate items, so threads can split them side by side. */
bool binary_build(BinaryTree *tree, const BinaryPlan *plan, RtError *error) {
    BinaryNode *nodes = allocate_aligned(2 * (size_t)plan->count, sizeof *nodes, error);
    if (!nodes) return false;
    nodes[0] = (BinaryNode){bin_of_all(plan->items, plan->count).box, 0, plan->count, 0};
    Builder builder = {
        .items = plan->items, .nodes = nodes, .node_count = 1, .leaf_size = plan->leaf_size};
    if (plan->divide > 0 && plan->divide < plan->count) {
        add_children(&builder, nodes, split_at(plan->items, plan->count, plan->divide));
        builder.level_start = 1;
    }
    int useful = 1 + (int)(plan->count / ITEMS_WORTH_A_THREAD);
    while (builder.level_start < builder.node_count) {
        uint32_t level_end = builder.node_count;
        parallel_for(plan->threads < useful ? plan->threads : useful,
                     level_end - builder.level_start, split_node, &builder);
        builder.level_start = level_end;
    }
    *tree = (BinaryTree){nodes, builder.node_count};
    return true;
}
