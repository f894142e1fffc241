#include "compile/bvh_tables.h"
#include "base/parallel.h"
#include "compile/loose.h"
#include "compile/slivers.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Cell *cells;
    size_t lanes;
} Column;

static void put(Column column, size_t row, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) column.cells[(row + i) * column.lanes].number = numbers[i];
}

static void write_sphere(Column column, const FlatSphere *sphere) {
    put(column, SPHERE_CENTER, sphere->center, 3);
    put(column, SPHERE_RADIUS_SQUARED, &(float){sphere->radius * sphere->radius}, 1);
}

static void write_solid(Column column, const FlatSolid *solid) {
    for (size_t axis = 0; axis < 3; axis++) {
        put(column, SOLID_INWARD + 3 * axis, solid->affine.inward[axis], 3);
        put(column, SOLID_POSITION + axis, &solid->affine.outward[axis][3], 1);
    }
    put(column, SOLID_CURVE, (float[]){solid->curve, solid->girth, solid->bottom}, 3);
}

static void write_segment(Column column, const FlatSegment *segment) {
    put(column, SEGMENT_START, segment->start, 3);
    put(column, SEGMENT_START_RADIUS, &segment->start_radius, 1);
    put(column, SEGMENT_AXIS, segment->axis, 3);
    put(column, SEGMENT_LENGTH, (float[]){segment->length, segment->end_radius, segment->margin},
        3);
}

static void write_column(Column column, const FlatGeometry *geometry, Ref shape) {
    if (ref_kind(shape) == KIND_MOVING_PAIR) {
        const FlatPairMotion *motion = shape_record(geometry, shape);
        for (size_t i = 0; i < 4; i++)
            put(column, PAIR_VELOCITIES + 3 * i, motion->velocities[i], 3);
        shape = shape_ref(KIND_PAIR, shape_index(shape));
    }
    const void *record = shape_record(geometry, shape);
    Kind kind = (Kind)ref_kind(shape);
    column.cells[LEAF_SHAPE * column.lanes].word = shape;
    if (kind == KIND_SPHERE || kind == KIND_MOVING_SPHERE) write_sphere(column, record);
    if (kind == KIND_MOVING_SPHERE)
        put(column, SPHERE_VELOCITY, ((const FlatMovingSphere *)record)->velocity, 3);
    if (kind == KIND_SOLID) write_solid(column, record);
    if (kind == KIND_SEGMENT) write_segment(column, record);
    for (size_t i = 0; kind == KIND_PAIR && i < 4; i++)
        put(column, PAIR_CORNERS + 3 * i, ((const FlatPair *)record)->corners[i], 3);
}

enum { LEAVES_A_JOB = 1024 };

typedef struct {
    const FlatGeometry *geometry;
    const Bvh *bvh;
    const BvhItem *items;
    size_t lanes;
} Leaves;

static bool write_some_leaves(void *context, size_t job, int worker) {
    (void)worker;
    const Leaves *all = context;
    for (size_t number = job * LEAVES_A_JOB;
         number < (job + 1) * LEAVES_A_JOB && number < all->bvh->leaf_count; number++) {
        const BvhLeaf *leaf = &all->bvh->leaves[number];
        const BvhItem *items = all->items + leaf->first;
        Cell *table = all->geometry->leaves + leaf->row * all->lanes;
        memset(table, 0xFF,
               TABLE_ROWS[ref_kind(items->shape)] * all->lanes * sizeof(Cell)); /* NaN */
        for (size_t i = 0; i < leaf->count; i++)
            write_column((Column){table + i, all->lanes}, all->geometry, items[i].shape);
    }
    return true;
}

static bool write_leaves(FlatGeometry *geometry, const Bvh *bvh, const BvhItem *items,
                         const Cache *cache, RtError *error) {
    geometry->leaves = allocate_aligned(bvh->leaf_rows * cache->lanes, sizeof(Cell), error);
    if (!geometry->leaves) return false;
    parallel_for(cache->threads, bvh->leaf_count / LEAVES_A_JOB + 1, write_some_leaves,
                 &(Leaves){geometry, bvh, items, cache->lanes});
    return true;
}

bool bvh_tables_build(Geometry *geometry, List *items, bool may_split, const Cache *cache,
                      RtError *error) {
    FlatGeometry *flat = &geometry->flat;
    size_t shapes = items->count;
    if (!loose_choose(geometry, items->items, (uint32_t)shapes, error) ||
        (may_split && !slivers_split(flat, items, cache->threads, error)))
        return false;
    uint32_t count = (uint32_t)items->count;
    geometry->needs.has_pieces |= count > shapes;
    Bvh bvh = {0};
    bool ok = bvh_build(&bvh, items->items, count, count - flat->loose_count, cache->lanes,
                        cache->threads, error) &&
              (count == 0 || write_leaves(flat, &bvh, items->items, cache, error));
    flat->nodes = bvh.nodes;
    flat->root = bvh.roots[0];
    flat->loose_root = bvh.roots[1];
    geometry->needs.stack_size += bvh.stack_size;
    geometry->needs.kinds |= 1U << KIND_NODE;
    geometry->bvh_bytes =
        (bvh.leaf_rows + bvh.node_count * NODE_ROWS) * cache->lanes * sizeof(Cell);
    free(bvh.leaves);
    return ok;
}
