#include "bvh/binary.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <stdatomic.h>

enum { BINS = 16, ITEMS_WORTH_A_THREAD = 8192 };

typedef int32_t Int4 __attribute__((vector_size(16)));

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

/* Without the Ref, which as a float may be a denormal and so slow down arithmetic. */
static Box box_of(const BvhItem *item) {
    return (Box){(Float4)((Int4)item->box.low & (Int4){-1, -1, -1, 0}), item->box.high};
}

static Bin bin_union(Bin a, Bin b) { return (Bin){box_union(a.box, b.box), a.count + b.count}; }

static Bin bin_of_all(const BvhItem *items, uint32_t count) {
    Bin bin = {box_empty(), count};
    for (uint32_t i = 0; i < count; i++) bin.box = box_union(bin.box, box_of(&items[i]));
    return bin;
}

static Binning binning_for(const BvhItem *items, uint32_t count) {
    Box centers = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        Float4 center = box_center(box_of(&items[i]));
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
        Box box = box_of(&items[i]);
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
        left += bins_of(binning, box_of(&item))[split->axis] < split->bin;
    }
}

static bool split_node(void *context, size_t index, int worker) {
    (void)worker;
    Builder *builder = context;
    BinaryNode *node = &builder->nodes[builder->level_start + index];
    if (node->count <= builder->leaf_size) return true;
    BvhItem *items = builder->items + node->first;
    Binning binning = binning_for(items, node->count);
    Split split = best_split(items, node->count, &binning, builder->leaf_size);
    if (split.cost < INFINITY) {
        partition(items, node->count, &binning, &split);
    } else {
        split.left = bin_of_all(items, node->count / 2);
        split.right = bin_of_all(items + split.left.count, node->count - split.left.count);
    }
    node->left = atomic_fetch_add(&builder->node_count, 2);
    BinaryNode *children = &builder->nodes[node->left];
    children[0] = (BinaryNode){split.left.box, node->first, split.left.count, 0};
    children[1] =
        (BinaryNode){split.right.box, node->first + split.left.count, split.right.count, 0};
    return true;
}

/* A level at a time: its nodes own separate items, so threads can split them side by side. */
bool binary_build(BinaryTree *tree, BvhItem *items, uint32_t count, uint32_t leaf_size, int threads,
                  RtError *error) {
    BinaryNode *nodes = allocate_aligned(2 * (size_t)count, sizeof *nodes, error);
    if (!nodes) return false;
    nodes[0] = (BinaryNode){bin_of_all(items, count).box, 0, count, 0};
    Builder builder = {.items = items, .nodes = nodes, .node_count = 1, .leaf_size = leaf_size};
    int useful = 1 + (int)(count / ITEMS_WORTH_A_THREAD);
    while (builder.level_start < builder.node_count) {
        uint32_t level_end = builder.node_count;
        parallel_for(threads < useful ? threads : useful, level_end - builder.level_start,
                     split_node, &builder);
        builder.level_start = level_end;
    }
    *tree = (BinaryTree){nodes, builder.node_count};
    return true;
}
