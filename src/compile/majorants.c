#include "compile/majorants.h"
#include "base/parallel.h"
#include "math/floats.h"
#include "scene/formula/interval.h"
#include <stdlib.h>

/* The terms that may be bounded for all of a world's grids.
 */
enum { BUDGET = 1 << 23 };

/* A grid is of use if its mean is less than this share of the greatest density. */
#define USEFUL_SHARE 0.75

typedef struct {
    const MajorantPlan *plan;
    FlatMajorants *grid;
    size_t counts[3];
    Interval *intervals; /* room for the formula's, for each thread */
} GridBuilder;

/* The box is grown by what a ray may overstep, and by the rounding of its points. */
static double bound_in(const MajorantPlan *plan, Extent box, Interval *intervals) {
    double slack = 4 * (double)MAJORANT_OVERSTEP * rt_largest(extent_reach(box)) +
                   0x1p-20 * rt_largest(rt_max(rt_abs(box.low), rt_abs(box.high)));
    box = extent_around(extent_center(box), rt_add(extent_reach(box), rt_splat(slack)));
    return fmax(fmin(formula_most(plan->formula, box, intervals), plan->max_density), 0);
}

static bool bound_row(void *context, size_t row, int worker) {
    const GridBuilder *builder = context;
    const MajorantPlan *plan = builder->plan;
    size_t y = row % builder->counts[1], z = row / builder->counts[1];
    double side = 1 / (double)builder->grid->scale;
    for (size_t x = 0; x < builder->counts[0]; x++) {
        RtVec3 low = rt_add(read_floats(builder->grid->low),
                            rt_scale(rt_vec3((double)x, (double)y, (double)z), side));
        builder->grid->shares[row * builder->counts[0] + x] =
            (float)bound_in(plan, (Extent){low, rt_add(low, rt_splat(side))},
                            builder->intervals + (size_t)worker * plan->formula->term_count);
    }
    return true;
}

static void make_shares(FlatMajorants *grid, size_t total) {
    double sum = 0;
    for (size_t i = 0; i < total; i++) grid->greatest = fmaxf(grid->greatest, grid->shares[i]);
    for (size_t i = 0; grid->greatest > 0 && i < total; i++)
        sum += (double)(grid->shares[i] /= grid->greatest);
    grid->mean = (float)(sum / (double)total);
}

static bool build(Geometry *geometry, const MajorantPlan *plan, int along, int threads,
                  RtError *error) {
    FlatMajorants *grid = &geometry->majorants;
    GridBuilder builder = {plan, grid,
                           .intervals = allocate((size_t)threads * plan->formula->term_count,
                                                 sizeof(Interval), error)};
    RtVec3 sizes = rt_sub(plan->box.high, plan->box.low);
    write_floats(grid->low, plan->box.low);
    write_floats(grid->counts, rt_scale(sizes, along / rt_largest(sizes)));
    grid->scale = (float)(along / rt_largest(sizes));
    for (size_t axis = 0; axis < 3; axis++)
        builder.counts[axis] = (size_t)(grid->counts[axis] = fmaxf(ceilf(grid->counts[axis]), 1));
    size_t rows = builder.counts[1] * builder.counts[2], total = rows * builder.counts[0];
    grid->shares = allocate(total, sizeof *grid->shares, error);
    geometry->bvh_bytes = total * sizeof *grid->shares;
    bool ok = builder.intervals && grid->shares;
    if (ok) parallel_for(threads, rows, bound_row, &builder);
    if (ok) make_shares(grid, total);
    free(builder.intervals);
    return ok;
}

static const Geometry *grid_for(Cache *cache, const MajorantPlan *plan, int along, RtError *error) {
    Digest key =
        DIGEST_NUMBERS(digest_text(plan->formula->digest, "majorants"), along, plan->max_density);
    key = digest_bytes(key, &plan->box, sizeof plan->box);
    Geometry *geometry = NULL;
    if (!cache_find(cache, key, &geometry, error) || geometry) return geometry;
    geometry = geometry_new((Space){.scale = 1}, error);
    if (geometry && build(geometry, plan, along, cache->threads, error))
        return cache_add(cache, key, geometry, error) ? geometry : NULL;
    geometry_free(geometry);
    return NULL;
}

/* To cross a cell costs a ray about what a particle of a short formula does, so a cell should hold
 * two of them. It is a power of two, so that copies of a volume in many sizes share a few grids. */
static int cells_along(const MajorantPlan *plan, double greatest) {
    double affordable = BUDGET / (plan->volumes * (double)plan->formula->term_count),
           longest = rt_largest(rt_sub(plan->box.high, plan->box.low));
    int along = 1;
    while (along < MAX_MAJORANTS_ALONG && 4 * along <= greatest * plan->width &&
           pow(2 * along, 3) <= affordable && longest > 1e-30 && longest < 1e30)
        along *= 2;
    return along;
}

bool majorants_for(Cache *cache, const MajorantPlan *plan, double *greatest, const Geometry **grid,
                   RtError *error) {
    Interval *intervals = allocate(plan->formula->term_count, sizeof *intervals, error);
    if (!intervals) return false;
    *greatest = bound_in(plan, plan->box, intervals);
    *grid = NULL;
    free(intervals);
    int along = cells_along(plan, *greatest);
    if (along == 1) return true;
    const Geometry *found = grid_for(cache, plan, along, error);
    if (!found) return false;
    *greatest = (double)found->majorants.greatest;
    if ((double)found->majorants.mean < USEFUL_SHARE) *grid = found;
    return true;
}
