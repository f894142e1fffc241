/* The last stage of a build: writes the wide nodes as the kernel reads them. */
#include "bvh/bvh.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "bvh/collapse.h"
#include <stdlib.h>

typedef struct {
    uint32_t source; /* the binary node that it stands for */
    uint32_t depth;
} Pending;

typedef struct {
    Bvh *bvh;
    const Collapse *collapse;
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
    Ref first = node->shape;
    if (stands_alone(first)) return first;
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

/* Sorts the columns from far to near along each octant's diagonal. Unused ones may go anywhere. */
static void write_order(Cell *node, uint32_t width) {
    for (uint32_t octant = 0; octant < 4; octant++) {
        float along[BVH_MAX_WIDTH] = {0};
        for (size_t axis = 0; axis < 3; axis++)
            for (uint32_t i = 0; i < width; i++) {
                const Cell *low = &node[(NODE_LOW_X + 2 * axis) * width + i];
                float center = low->number < INFINITY ? low[0].number + low[width].number : 0;
                along[i] += octant >> axis & 1 ? -center : center;
            }
        for (uint32_t i = 0; i < width; i++) {
            uint32_t place = 0;
            for (uint32_t j = 0; j < width; j++)
                place += (uint32_t)((along[j] > along[i]) | ((along[j] == along[i]) & (j < i)));
            node[NODE_ORDER * width + place].word |= i << 4 * octant;
            node[NODE_ORDER * width + width - 1 - place].word |= i << 4 * (7 - octant);
        }
    }
}

enum { NODES_A_JOB = 512 };

static bool write_some_orders(void *context, size_t job, int worker) {
    (void)worker;
    const Writer *writer = context;
    uint32_t width = writer->collapse->width;
    for (size_t i = job * NODES_A_JOB; i < (job + 1) * NODES_A_JOB && i < writer->bvh->node_count;
         i++)
        write_order(writer->bvh->nodes + i * NODE_ROWS * width, width);
    return true;
}

static void write_node(Writer *writer, size_t index) {
    uint32_t width = writer->collapse->width, children[BVH_MAX_WIDTH];
    Pending pending = writer->pending[index];
    uint32_t count = collapse_children(writer->collapse, pending.source, children);
    Cell *node = writer->bvh->nodes + index * NODE_ROWS * width;

    for (uint32_t i = 0; i < count; i++) {
        Box box = writer->collapse->tree->nodes[children[i]].box;
        write_column(node + i, width, box, enlist(writer, children[i], pending.depth + 1));
    }
    for (uint32_t i = count; i < width; i++) write_column(node + i, width, box_empty(), NO_SHAPE);
    /* Nodes are written level by level, so the last is the deepest. */
    writer->bvh->stack_size = 1 + pending.depth * width;
}

static bool write_trees(Bvh *bvh, const Collapse *collapse, const BinaryPlan *plan,
                        RtError *error) {
    /* Room for the most that there can be. Pages that are never written cost nothing. */
    size_t inner = collapse->tree->count / 2;
    bvh->nodes = allocate_aligned(inner * NODE_ROWS * collapse->width, sizeof(Cell), error);
    bvh->leaves = allocate(inner + 1, sizeof(BvhLeaf), error);
    Writer writer = {bvh, collapse, allocate(inner, sizeof(Pending), error)};
    bool ok = bvh->nodes && bvh->leaves && writer.pending;
    bool both = plan->divide > 0 && plan->divide < plan->count;
    if (ok && plan->divide > 0) bvh->roots[0] = enlist(&writer, both, 1);
    if (ok && plan->divide < plan->count) bvh->roots[1] = enlist(&writer, both ? 2 : 0, 1);
    for (size_t i = 0; ok && i < bvh->node_count; i++) write_node(&writer, i);
    if (ok)
        parallel_for(plan->threads, bvh->node_count / NODES_A_JOB + 1, write_some_orders, &writer);
    free(writer.pending);
    return ok &&
           ((bvh->leaf_rows <= REF_INDEX_MASK && bvh->node_count <= REF_INDEX_MASK / NODE_ROWS) ||
            FAIL(error, "'world' has too many different shapes for one tree"));
}

bool bvh_build(Bvh *bvh, BvhItem *items, uint32_t count, uint32_t divide, uint32_t width,
               int threads, RtError *error) {
    *bvh = (Bvh){.roots = {NO_SHAPE, NO_SHAPE}, .stack_size = 1};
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
