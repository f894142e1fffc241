/* The grid of a light that is sampled by one; see kernel/lights/light_grid.h. */
#pragma once

#include "compile/geometry.h"

/* A grid while its cells are being weighed. */
typedef struct {
    Extent box;
    uint32_t counts[3], total;
    float *weights; /* with x running fastest */
} GridDraft;

/* About so many cells, near to cubes, that weigh nothing. The caller frees `weights`. */
bool grid_draft(GridDraft *draft, Extent box, uint32_t cells, RtError *error);

RtVec3 grid_cell_size(const GridDraft *draft);

/* Around all but a trace of the weight. */
Extent grid_core(const GridDraft *draft);

/* A geometry that has a `light_grid` and no shapes. The caller frees it. */
Geometry *grid_finish(const GridDraft *draft, RtVec3 mean, RtError *error);
