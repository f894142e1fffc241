/* The last stage of a build: writes the wide nodes as the kernel reads them. */
#include "bvh/bvh.h"
#include "base/memory.h"
#include "bvh/collapse.h"
#include <stdlib.h>

typedef struct {
    uint32_t source; /* the binary node that it stands for */
    uint32_t depth;
} Pending;

typedef struct {
    Bvh *bvh;
    const Collapse *collapse;
    const BvhItem *items;
    Pending *pending; /* by the wide node's index */
} Writer;

/* Gives a binary node its place among the leaves or the wide nodes. */
static Ref enlist(Writer *writer, uint32_t source, uint32_t depth) {
    Bvh *bvh = writer->bvh;
    const BinaryNode *node = &writer->collapse->tree->nodes[source];
    if (node->left) {
        writer->pending[bvh->node_count] = (Pending){source, depth};
        return ref_make(KIND_NODE, (uint32_t)bvh->node_count++ * NODE_ROWS);
    }
    Ref first = writer->items[node->first].shape;
    if (ref_kind(first) == KIND_INSTANCE) return first;
    uint32_t row = (uint32_t)bvh->leaf_rows & REF_INDEX_MASK;
    bvh->leaves[bvh->leaf_count++] = (BvhLeaf){node->first, node->count, row};
    bvh->leaf_rows += TABLE_ROWS[ref_kind(first)];
    return ref_make(ref_kind(first), row);
}

/* Grown by a few floats, to cover the rounding of a ray's origin in the kernel's box test. */
static void write_column(Cell *column, size_t width, Box box, Ref child) {
    for (size_t axis = 0; axis < 3; axis++) {
        float low = box.low[axis], high = box.high[axis];
        column[(NODE_LOW_X + 2 * axis) * width].number = low * (1 - copysignf(0x1p-21F, low));
        column[(NODE_HIGH_X + 2 * axis) * width].number = high * (1 + copysignf(0x1p-21F, high));
    }
    column[NODE_CHILD * width].word = child;
    column[NODE_ORDER * width].word = 0;
}

/* Sorts the columns from far to near along the octant's diagonal, with the unused ones last. */
static void write_order(Cell *row, uint32_t width, const Float4 *centers, uint32_t count,
                        uint32_t octant) {
    Float4 diagonal = {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1, 0};
    float along[BVH_MAX_WIDTH];
    for (uint32_t i = 0; i < width; i++) {
        Float4 terms = centers[i < count ? i : 0] * diagonal;
        along[i] = i < count ? terms[0] + terms[1] + terms[2] : -INFINITY;
    }
    for (uint32_t i = 0; i < width; i++) {
        uint32_t place = 0;
        for (uint32_t j = 0; j < width; j++)
            place += (uint32_t)(j < i ? along[j] >= along[i] : along[j] > along[i]);
        row[place].word |= i << 4 * octant;
    }
}

static void write_node(Writer *writer, size_t index) {
    uint32_t width = writer->collapse->width, children[BVH_MAX_WIDTH];
    Pending pending = writer->pending[index];
    uint32_t count = collapse_children(writer->collapse, pending.source, children);
    Cell *node = writer->bvh->nodes + index * NODE_ROWS * width;
    Float4 centers[BVH_MAX_WIDTH] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        Box box = writer->collapse->tree->nodes[children[i]].box;
        write_column(node + i, width, box, enlist(writer, children[i], pending.depth + 1));
        centers[i] = box_center(box);
    }
    for (uint32_t i = count; i < width; i++)
        write_column(node + i, width, box_empty(), ref_make(KIND_NONE, 0));
    for (uint32_t octant = 0; octant < 8; octant++)
        write_order(node + (size_t)NODE_ORDER * width, width, centers, count, octant);
    /* Nodes are written level by level, so the last is the deepest. */
    writer->bvh->stack_size = 1 + pending.depth * width;
}

static bool write_trees(Bvh *bvh, const Collapse *collapse, const BinaryPlan *plan,
                        RtError *error) {
    /* Room for the most that there can be. Pages that are never written cost nothing. */
    size_t inner = collapse->tree->count / 2;
    bvh->nodes = allocate_aligned(inner * NODE_ROWS * collapse->width, sizeof(Cell), error);
    bvh->leaves = allocate(inner + 1, sizeof(BvhLeaf), error);
    Writer writer = {bvh, collapse, plan->items, allocate(inner, sizeof(Pending), error)};
    bool ok = bvh->nodes && bvh->leaves && writer.pending;
    bool both = plan->divide > 0 && plan->divide < plan->count;
    if (ok && plan->divide > 0) bvh->roots[0] = enlist(&writer, both, 1);
    if (ok && plan->divide < plan->count) bvh->roots[1] = enlist(&writer, both ? 2 : 0, 1);
    for (size_t i = 0; ok && i < bvh->node_count; i++) write_node(&writer, i);
    free(writer.pending);
    return ok &&
           ((bvh->leaf_rows <= REF_INDEX_MASK && bvh->node_count <= REF_INDEX_MASK / NODE_ROWS) ||
            FAIL(error, "'world' has too many different shapes for one tree"));
}

bool bvh_build(Bvh *bvh, BvhItem *items, uint32_t count, uint32_t divide, uint32_t width,
               int threads, RtError *error) {
    *bvh = (Bvh){.roots = {ref_make(KIND_NONE, 0), ref_make(KIND_NONE, 0)}, .stack_size = 1};
    if (count == 0) return true;
    BinaryPlan plan = {items, count, divide, width, threads};
    BinaryTree tree = {0};
    Collapse collapse = {0};
    bool ok = binary_build(&tree, &plan, error) && collapse_plan(&collapse, &tree, width, error) &&
              write_trees(bvh, &collapse, &plan, error);
    free(collapse.costs);
    free(tree.nodes);
    return ok;
}
