#include "guiding/regions.h"
#include <math.h>
#include <string.h>

/* The visits to each slice of a box, along each axis. */
typedef struct {
    uint32_t slices[3][GUIDE_SIDE], total;
} Census;

static size_t row_of(const RegionBox *box, size_t x, size_t y) {
    return (((size_t)box->facing * GUIDE_SIDE + x) * GUIDE_SIDE + y) * GUIDE_SIDE;
}

static void claim_cells(FlatGuide *guide, const RegionBox *box, uint32_t region) {
    for (size_t x = box->low[0]; x < box->high[0]; x++)
        for (size_t y = box->low[1]; y < box->high[1]; y++)
            for (size_t z = box->low[2]; z < box->high[2]; z++)
                guide->cells[row_of(box, x, y) + z] = (uint16_t)region;
}

void regions_start(RegionBoxes *regions, FlatGuide *guide) {
    regions->count = FACINGS;
    for (uint32_t i = 0; i < FACINGS; i++) {
        regions->boxes[i] = (RegionBox){(uint8_t)i, .high = {GUIDE_SIDE, GUIDE_SIDE, GUIDE_SIDE}};
        claim_cells(guide, &regions->boxes[i], i);
    }
}

static Census census_of(const RegionBox *box, const _Atomic uint32_t *visits) {
    Census census = {0};
    for (size_t x = box->low[0]; x < box->high[0]; x++)
        for (size_t y = box->low[1]; y < box->high[1]; y++) {
            uint32_t row = 0;
            for (size_t z = box->low[2]; z < box->high[2]; z++) {
                uint32_t count =
                    atomic_load_explicit(&visits[row_of(box, x, y) + z], memory_order_relaxed);
                census.slices[2][z] += count;
                row += count;
            }
            census.slices[0][x] += row;
            census.slices[1][y] += row;
            census.total += row;
        }
    return census;
}

typedef struct {
    size_t axis, slice; /* the first of the upper part */
    double gain;        /* how much of the visits' squared spread it takes away */
    double lower;       /* the share of the visits */
} Cut;

static Cut best_cut(const Census *census, const FlatGuide *guide) {
    Cut best = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t *slices = census->slices[axis];
        double total = census->total, all = 0, count = 0, moment = 0;
        for (size_t i = 0; i < GUIDE_SIDE; i++) all += (double)i * slices[i];
        for (size_t i = 1; i < GUIDE_SIDE; i++) {
            count += slices[i - 1];
            moment += (double)(i - 1) * slices[i - 1];
            if (count == 0 || count == total) continue;
            double gap = ((all - moment) / (total - count) - moment / count) *
                         (double)guide->radius[axis],
                   gain = count * (total - count) * gap * gap;
            if (gain > best.gain) best = (Cut){axis, i, gain, count / total};
        }
    }
    return best;
}

/* False if it stays whole. */
static bool cut_region(RegionBoxes *regions, uint32_t number, FlatGuide *guide,
                       const _Atomic uint32_t *visits, double most) {
    RegionBox *lower = &regions->boxes[number];
    Census census = census_of(lower, visits);
    if (census.total <= most || regions->count == MOST_REGIONS) return false;
    Cut cut = best_cut(&census, guide);
    if (cut.gain == 0) return false;
    RegionBox *upper = &regions->boxes[regions->count];
    *upper = *lower;
    lower->high[cut.axis] = upper->low[cut.axis] = (uint8_t)cut.slice;
    lower->share *= (float)cut.lower;
    upper->share -= lower->share;
    claim_cells(guide, upper, regions->count++);
    return true;
}

void regions_refine(RegionBoxes *regions, FlatGuide *guide, _Atomic uint32_t *visits, double most) {
    for (uint32_t i = 0; i < regions->count; i++) {
        regions->boxes[i].parent = i;
        regions->boxes[i].share = 1;
    }
    for (uint32_t i = 0; i < regions->count; i++)
        while (cut_region(regions, i, guide, visits, most)) continue;
    memset((void *)visits, 0, GUIDE_CELLS * sizeof *visits);
}
