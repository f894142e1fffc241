#include "compile/lights/sdf_grid.h"
#include "compile/lights/grid.h"
#include "kernel/shapes/marchers.h"
#include "math/floats.h"
#include <stdlib.h>

/* Enough for a thin tube to fill a good share of its cells. */
enum { MOST_CELLS = 1 << 15 };

/* A cell counts if the surface may come within this share of its diagonal from its centre. That
 * leaves out only corners, which the grid's fringe covers. */
#define NEARNESS 0.35

/* For the vector of cells at `at`. The walls are surface too where they cut the solid. */
static Mask holds_surface(const FlatField *field, Registers *registers, const GridDraft *draft,
                          uint32_t at) {
    float low[3], size[3];
    write_floats(low, draft->box.low);
    write_floats(size, grid_cell_size(draft));
    Words rest = (Words)lanes_in_use(at, draft->total) & (lane_numbers() + at);
    Floats center[3], value;
    Mask is_at_wall = {0};
    for (size_t axis = 0; axis < 3; rest /= draft->counts[axis++]) {
        Words number = rest % draft->counts[axis];
        center[axis] = low[axis] + (to_floats(number) + 0.5F) * size[axis];
        is_at_wall |= (number == 0) | (number + 1 == draft->counts[axis]);
    }
    Marchers probe = {.origin = {center[0], center[1], center[2]}};
    field_values(field, registers, &probe.origin, LANES, &value);
    Floats inverse_bound = inverse_bound_in(field, cell_at(field, &probe, splat(0)), value);
    float near = (float)(NEARNESS * rt_length(grid_cell_size(draft)));
    return ((inverse_bound >= 0) & (absolute(value) * inverse_bound < near)) |
           (is_at_wall & (value < 0));
}

/* Returns the share of the box that the surface fills. */
static double weigh_cells(const FlatField *field, Registers *registers, GridDraft *draft) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < draft->total; at += LANES) {
        Mask holds = lanes_in_use(at, draft->total) & holds_surface(field, registers, draft, at);
        for (uint32_t bits = bits_of(holds); bits; bits &= bits - 1, count++)
            draft->weights[at + (uint32_t)__builtin_ctz(bits)] = 1;
    }
    const uint32_t *n = draft->counts;
    return fmin(fmax(count, 1) / (2 * (n[0] * n[1] + n[1] * n[2] + n[2] * n[0])), 1);
}

/* A long formula has had a coarse survey, and gets a coarse grid. */
static Geometry *build(const FlatField *field, RtError *error) {
    uint32_t cells =
        (uint32_t)fminf(8 * field->counts[0] * field->counts[1] * field->counts[2], MOST_CELLS);
    Geometry *grid = NULL;
    GridDraft draft = {0};
    Registers *registers = allocate_aligned(1, sizeof *registers, error);
    if (registers && grid_draft(&draft, (Extent){read_floats(field->low), read_floats(field->high)},
                                cells, error))
        grid = grid_finish(&draft, rt_splat(weigh_cells(field, registers, &draft)), error);
    free(draft.weights);
    free(registers);
    return grid;
}

const Geometry *sdf_grid_for(Cache *cache, const Geometry *surveyed, RtError *error) {
    Digest key = digest_text(surveyed->key, "light");
    Geometry *grid = NULL;
    if (!cache_find(cache, key, &grid, error) || grid) return grid;
    grid = build(&surveyed->field, error);
    return grid && cache_add(cache, key, grid, error) ? grid : NULL;
}
