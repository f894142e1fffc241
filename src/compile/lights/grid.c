#include "compile/lights/grid.h"
#include "math/floats.h"
#include <stdlib.h>

/* A ray takes a step for each cell on its way. */
enum { MOST_ALONG = 96 };

/* The weight that may be cut off on each side. */
#define TRACE 1e-4

/* A survey may miss the light at the edge of a cell, which a ray would then find as a speck. So a
 * cell weighs at least this share of its neighbours. */
#define FRINGE 0x1p-4F

/* Floats hold whole sums exactly, even with 1 more for each cell. */
#define TOTAL_SHARES 0x1p22

static double cells_of_side(RtVec3 sizes, double side) {
    return ceil(sizes.x / side) * ceil(sizes.y / side) * ceil(sizes.z / side);
}

bool grid_draft(GridDraft *draft, Extent box, uint32_t cells, RtError *error) {
    RtVec3 reach = extent_reach(box);
    reach = rt_max(reach, rt_splat(0x1p-12 * rt_largest(reach)));
    int along = MOST_ALONG;
    while (along > 1 && cells_of_side(reach, 1.001 * rt_largest(reach) / along) > cells) along--;
    float counts[3];
    write_floats(counts, rt_scale(reach, along / (1.001 * rt_largest(reach))));
    *draft = (GridDraft){extent_around(extent_center(box), reach), .total = 1};
    for (size_t axis = 0; axis < 3; axis++)
        draft->total *= draft->counts[axis] = (uint32_t)fmaxf(ceilf(counts[axis]), 1);
    draft->weights = allocate(draft->total, sizeof *draft->weights, error);
    return draft->weights != NULL;
}

RtVec3 grid_cell_size(const GridDraft *draft) {
    RtVec3 sizes = rt_sub(draft->box.high, draft->box.low);
    return rt_vec3(sizes.x / draft->counts[0], sizes.y / draft->counts[1],
                   sizes.z / draft->counts[2]);
}

/* The slabs across an axis that can be cut from one end, less one to spare. */
static float faint_slabs(const GridDraft *draft, size_t axis, bool from_end) {
    const uint32_t *counts = draft->counts, strides[] = {1, counts[0], counts[0] * counts[1]};
    double slabs[MOST_ALONG] = {0}, left = 0;
    for (uint32_t i = 0; i < draft->total; i++) {
        slabs[i / strides[axis] % counts[axis]] += (double)draft->weights[i];
        left += TRACE * (double)draft->weights[i];
    }
    uint32_t cut = 0;
    while (cut + 1 < counts[axis] && (left -= slabs[from_end ? counts[axis] - 1 - cut : cut]) > 0)
        cut++;
    return cut ? (float)(cut - 1) : 0;
}

Extent grid_core(const GridDraft *draft) {
    float cuts[2][3];
    for (size_t i = 0; i < 6; i++) cuts[i / 3][i % 3] = faint_slabs(draft, i % 3, i / 3);
    RtVec3 size = grid_cell_size(draft);
    return (Extent){rt_add(draft->box.low, rt_mul(read_floats(cuts[0]), size)),
                    rt_sub(draft->box.high, rt_mul(read_floats(cuts[1]), size))};
}

/* Gives each cell the most of those that touch it, by one axis after another. */
static void spread(const GridDraft *draft, float *most) {
    for (uint32_t axis = 0, stride = 1; axis < 3; stride *= draft->counts[axis++]) {
        uint32_t run = stride * draft->counts[axis];
        for (uint32_t i = 0; i < draft->total; i++)
            if (i % run + stride < run) most[i] = fmaxf(most[i], most[i + stride]);
        for (uint32_t i = draft->total; i-- > 0;)
            if (i % run >= stride) most[i] = fmaxf(most[i], most[i - stride]);
    }
}

/* A draft that weighs nothing becomes an even grid. */
static void add_up(const GridDraft *draft, float *sums) {
    float *weights = sums + 1;
    double total = 0;
    for (uint32_t i = 0; i < draft->total; i++) weights[i] = FRINGE * draft->weights[i];
    spread(draft, weights);
    for (uint32_t i = 0; i < draft->total; i++)
        total += (double)(weights[i] = fmaxf(weights[i], draft->weights[i]));
    for (uint32_t i = 0; i < draft->total; i++)
        weights[i] =
            sums[i] + (total > 0 ? (float)ceil((double)weights[i] / total * TOTAL_SHARES) : 1);
}

Geometry *grid_finish(const GridDraft *draft, RtVec3 mean, RtError *error) {
    Geometry *geometry = geometry_new((Space){.scale = 1}, error);
    /* The kernel reads four at a time. */
    float *sums = geometry ? allocate(draft->total + 4, sizeof *sums, error) : NULL;
    if (!sums) {
        geometry_free(geometry);
        return NULL;
    }
    add_up(draft, sums);
    const uint32_t *counts = draft->counts;
    geometry->light_grid = (LightGrid){
        {{(float)counts[0], (float)counts[1], (float)counts[2]}, sums[draft->total], sums},
        transform_scaling(extent_reach(draft->box)),
        .mean = mean};
    geometry->light_grid.axes.offset = extent_center(draft->box);
    geometry->bvh_bytes = draft->total * sizeof *sums;
    return geometry;
}
