/* Values here are multiplied by the chain's sign, so that it takes the least. */
#include "compile/sdf/chain_grid.h"
#include "base/list.h"
#include "math/floats.h"
#include "scene/formula/interval.h"
#include <stdlib.h>

/* To leave a solid out changes a smooth join's value, and by that, ever less, the lower values of
 * the joins after it: at worst by a twelfth as much for each radius lower. So one that is this many
 * radii from the surface moves it by under a five-thousandth of a radius. */
enum { FILLET_REACH = 4 };

/* Were every solid everywhere, BUDGET terms would be bounded. Most have a share of the cells that
 * is a few times their share of the terms, and by that share USUAL_BUDGET are. */
enum { MOST_CELLS = 32768, BUDGET = 1 << 29, USUAL_BUDGET = 1 << 22, MOST_ALONG = 256 };

/* The cells from `low` up to `high` on each axis. */
typedef struct {
    uint32_t low[3], high[3];
} CellBlock;

typedef struct {
    CellBlock block;
    uint32_t link;
} Claim;

typedef struct {
    FlatChain *chain;
    const ChainPlan *plan;
    Interval *intervals; /* room for any link's */
    double level;        /* the most that the chain's value may be on the surface */
    double far;          /* a solid whose value is this high does not count */
    List claims;
    RtError *error;
} Grid;

static Interval link_interval(const Grid *grid, size_t link, Extent box) {
    Interval value = formula_intervals(grid->plan->links[link].formula, box, grid->intervals);
    return grid->plan->sign > 0 ? value : (Interval){-value.high, -value.low, value.may_be_nan};
}

/* What a solid's value changes by within the plan's reach, near its surface. That is found by
 * taking, again and again, the half of the box whose values lie more evenly about the level. */
static double swing_of(const Grid *grid, size_t link) {
    Extent box = grid->plan->box;
    for (RtVec3 half; rt_largest(half = extent_reach(box)) > grid->plan->reach / 2;) {
        double most = rt_largest(half), uneven[2];
        RtVec3 step = half.x == most   ? rt_vec3(most, 0, 0)
                      : half.y == most ? rt_vec3(0, most, 0)
                                       : rt_vec3(0, 0, most);
        Extent halves[] = {{box.low, rt_sub(box.high, step)}, {rt_add(box.low, step), box.high}};
        for (int i = 0; i < 2; i++) {
            Interval value = link_interval(grid, link, halves[i]);
            uneven[i] = fabs(value.low + value.high - 2 * grid->level) / (value.high - value.low);
        }
        box = halves[uneven[1] < uneven[0] || isnan(uneven[0])];
    }
    Interval value = link_interval(
        grid, link, extent_around(extent_center(box), rt_splat(grid->plan->reach / 2)));
    return isfinite(value.high - value.low) ? value.high - value.low : 0;
}

/* False if nothing is known of the solids' slopes. */
static bool set_limits(Grid *grid) {
    const ChainPlan *plan = grid->plan;
    double swing = 0, radius = 0;
    grid->level = plan->sign > 0 ? plan->window.high : -plan->window.low;
    for (size_t i = 0; i < plan->count; i++) {
        swing = fmax(swing, swing_of(grid, i));
        radius = fmax(radius, plan->links[i].radius);
    }
    double cap = grid->level +
                 fmax(fmax(swing, (FILLET_REACH - 1) * radius), FILLET_REACH * plan->window.radius);
    grid->chain->sign = (float)plan->sign;
    grid->chain->cap = (float)cap;
    grid->far = cap + radius;
    return swing > 0;
}

/* Returns the number of cells. */
static size_t lay_out(FlatChain *chain, Extent box, double cells) {
    float sizes[3];
    write_floats(chain->low, box.low);
    write_floats(sizes, rt_sub(box.high, box.low));
    float side = (float)side_of_cells(box, cells);
    size_t total = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        chain->counts[axis] = fminf(fmaxf(roundf(sizes[axis] / side), 1), MOST_ALONG);
        chain->scales[axis] = chain->counts[axis] / fmaxf(sizes[axis], 1e-3F * side);
        total *= (size_t)chain->counts[axis];
    }
    return total;
}

/* Grown for the rounding of a point, and for those just outside the box where slopes are taken. */
static Extent extent_of_block(const FlatChain *chain, CellBlock block) {
    float low[3], high[3];
    for (size_t axis = 0; axis < 3; axis++) {
        float side = 1 / chain->scales[axis],
              slack = 0.02F * side + 0x1p-20F * fabsf(chain->low[axis]);
        low[axis] = chain->low[axis] + (float)block.low[axis] * side - slack;
        high[axis] = chain->low[axis] + (float)block.high[axis] * side + slack;
    }
    return (Extent){read_floats(low), read_floats(high)};
}

static bool claim_cells(Grid *grid, uint32_t link, CellBlock block) {
    Interval value = link_interval(grid, link, extent_of_block(grid->chain, block));
    if (value.low >= grid->far && !value.may_be_nan) return true;
    size_t axis = 0;
    for (size_t i = 1; i < 3; i++)
        if (block.high[i] - block.low[i] > block.high[axis] - block.low[axis]) axis = i;
    if (value.high < grid->far || block.high[axis] - block.low[axis] == 1)
        return list_add(&grid->claims, &(Claim){block, link}, sizeof(Claim), grid->error);
    CellBlock upper = block;
    block.high[axis] = upper.low[axis] = (block.low[axis] + block.high[axis]) / 2;
    return claim_cells(grid, link, block) && claim_cells(grid, link, upper);
}

/* With no `lists`, it counts each cell's links in `starts`. Else it counts those down again, and
 * so it goes from the last claim to the first. Returns the sum of their costs. */
static double enter_claims(const Grid *grid) {
    FlatChain *chain = grid->chain;
    size_t width = (size_t)chain->counts[0], height = (size_t)chain->counts[1];
    double cost = 0;
    for (size_t i = grid->claims.count; i-- > 0;) {
        const Claim *claim = (const Claim *)grid->claims.items + i;
        for (size_t z = claim->block.low[2]; z < claim->block.high[2]; z++)
            for (size_t y = claim->block.low[1]; y < claim->block.high[1]; y++)
                for (size_t x = claim->block.low[0]; x < claim->block.high[0]; x++) {
                    uint32_t *start = &chain->starts[(z * height + y) * width + x];
                    if (chain->lists)
                        chain->lists[--*start] = claim->link;
                    else
                        ++*start;
                    cost += grid->plan->links[claim->link].cost;
                }
    }
    return cost;
}

static bool fill(Grid *grid, double cells, double *cost) {
    FlatChain *chain = grid->chain;
    size_t total = lay_out(chain, grid->plan->box, cells);
    CellBlock all = {
        {0}, {(uint32_t)chain->counts[0], (uint32_t)chain->counts[1], (uint32_t)chain->counts[2]}};
    for (uint32_t link = 0; link < grid->plan->count; link++)
        if (!claim_cells(grid, link, all)) return false;
    chain->starts = allocate(total + 1, sizeof *chain->starts, grid->error);
    if (!chain->starts) return false;
    *cost = enter_claims(grid) / (double)total;
    for (size_t cell = 1; cell <= total; cell++) chain->starts[cell] += chain->starts[cell - 1];
    chain->lists = allocate(chain->starts[total] + 16, sizeof *chain->lists, grid->error);
    if (chain->lists) enter_claims(grid);
    return chain->lists != NULL;
}

bool chain_grid_build(FlatChain *chain, const ChainPlan *plan, double *cost, RtError *error) {
    size_t terms = 0, squares = 0;
    for (size_t i = 0; i < plan->count; i++) {
        size_t own = plan->links[i].formula->term_count;
        terms += own;
        squares += own * own;
    }
    double cells = fmin(BUDGET / (double)terms, USUAL_BUDGET * (double)terms / (double)squares);
    Grid grid = {chain, plan, allocate(terms, sizeof(Interval), error), .error = error};
    *cost = HUGE_VAL;
    bool ok = grid.intervals && (!set_limits(&grid) || fill(&grid, fmin(MOST_CELLS, cells), cost));
    free(grid.intervals);
    free(grid.claims.items);
    return ok;
}

double side_of_cells(Extent box, double count) {
    RtVec3 sizes = rt_sub(box.high, box.low);
    double side = rt_largest(sizes);
    for (int along = 2; along <= MOST_ALONG; along++) {
        RtVec3 counts = rt_max(rt_scale(sizes, 1 / side), rt_splat(1));
        if (counts.x * counts.y * counts.z >= count) break;
        side = rt_largest(sizes) / along;
    }
    return side;
}

void chain_free(FlatChain *chain) {
    free(chain->links);
    free(chain->families);
    free(chain->starts);
    free(chain->lists);
    *chain = (FlatChain){0};
}
