#include "caustics/beams.h"
#include "caustics/shares.h"
#include "math/sequence.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer, chance would decide a beam's share, and the photons would be spread unevenly. */
enum { POINTS_TO_SPLIT = 48 };

/* Floats still have 64 places across it. */
#define SMALLEST_BEAM 0x1p-17F

/* Each quarter counts as if it had so many more points. */
#define PRIOR_POINTS 0.25

/* The score of a point's shifted copy, as a share of its own. */
#define SPILL 0.3F

typedef struct {
    BeamPoint *points;
    size_t count;
    float u, v, size;
} Quarter;

/* Moves the points below `middle` on one axis to the front, and counts them. */
static size_t partition(BeamPoint *points, size_t count, bool by_v, float middle) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        BeamPoint point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += (by_v ? point.v : point.u) < middle;
    }
    return below;
}

static void split(Quarter whole, Quarter parts[4]) {
    float half = whole.size / 2;
    size_t low = partition(whole.points, whole.count, true, whole.v + half);
    for (size_t row = 0; row < 2; row++) {
        BeamPoint *points = whole.points + row * low;
        size_t count = row ? whole.count - low : low,
               left = partition(points, count, false, whole.u + half);
        float v = whole.v + (float)row * half;
        parts[2 * row] = (Quarter){points, left, whole.u, v, half};
        parts[2 * row + 1] = (Quarter){points + left, count - left, whole.u + half, v, half};
    }
}

static void find_sizes(Quarter whole) {
    if (whole.count < POINTS_TO_SPLIT || whole.size <= SMALLEST_BEAM) {
        for (BeamPoint *point = whole.points; point < whole.points + whole.count; point++) {
            point->size = whole.size;
            if (point->area == 0) point->area = whole.size * whole.size / (float)whole.count;
        }
        return;
    }
    Quarter parts[4];
    split(whole, parts);
    for (size_t i = 0; i < 4; i++) find_sizes(parts[i]);
}

/* What matters may reach a little way into a beam in which no point fell. That beam's few photons
 * would be fireflies, so each point spills some score over its neighbourhood. */
static void spill(BeamPoint *points, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        BeamPoint *copy = &points[count + i];
        *copy = points[i];
        copy->u += copy->size * (float)(2 * kronecker(PLASTIC_STEP_1, i, 0) - 1);
        copy->v += copy->size * (float)(2 * kronecker(PLASTIC_STEP_2, i, 0) - 1);
        copy->score *= SPILL;
    }
}

/* The variance is least where the density of photons follows the root of the mean square. */
static double worth_of(Quarter quarter) {
    double squares = 0;
    for (const BeamPoint *point = quarter.points; point < quarter.points + quarter.count; point++)
        squares += (double)point->score * (double)point->score / (double)point->area;
    return (double)quarter.size * sqrt(squares);
}

static bool has_finer_point(Quarter quarter) {
    for (size_t i = 0; i < quarter.count; i++)
        if (quarter.points[i].size < quarter.size) return true;
    return false;
}

/* Until the end, a beam's `end` holds its own share: here that of the quarter's photons. */
static bool add_beams(List *beams, Quarter whole, double *worth, RtError *error) {
    if (!has_finer_point(whole)) {
        *worth = worth_of(whole);
        return list_add(beams, &(Beam){1, whole.u, whole.v, whole.size}, sizeof(Beam), error);
    }
    Quarter parts[4];
    size_t firsts[5] = {beams->count};
    double worths[4], points = (double)whole.count;
    split(whole, parts);
    for (size_t i = 0; i < 4; i++) {
        if (!add_beams(beams, parts[i], &worths[i], error)) return false;
        firsts[i + 1] = beams->count;
    }
    *worth = worths[0] + worths[1] + worths[2] + worths[3];
    for (size_t i = 0; i < 4; i++) {
        double share = (points * worths[i] / *worth + PRIOR_POINTS) / (points + 4 * PRIOR_POINTS);
        for (size_t at = firsts[i]; at < firsts[i + 1]; at++)
            ((Beam *)beams->items)[at].end *= share;
    }
    return true;
}

bool beams_fit(List *beams, const List *points, RtError *error) {
    size_t count = points->count;
    BeamPoint *all = allocate(2 * count, sizeof *all, error);
    if (!all) return false;
    if (count) memcpy(all, points->items, count * sizeof *all);
    find_sizes((Quarter){all, count, -1, -1, 2});
    spill(all, count);
    beams->count = 0;
    bool ok = add_beams(beams, (Quarter){all, 2 * count, -1, -1, 2}, &(double){0}, error);
    Beam *beam = beams->items;
    for (size_t i = 1; i < beams->count; i++) beam[i].end += beam[i - 1].end;
    free(all);
    return ok;
}

/* Evenly along the shares, and by the golden ratio across them. So each beam gets a lattice. */
void beams_place(const List *beams, uint32_t total, PhotonBatch *batch) {
    const Beam *first = beams->items, *last = first + beams->count - 1;
    double step = last->end / total, start = batch->first + random_for(batch->seed, 0);
    const Beam *beam = share_holding(beams, sizeof *beam, start * step);
    uint32_t shift = seed_for(batch->seed, 1);
    for (uint32_t i = 0; i < batch->count; i++) {
        double share = (start + i) * step;
        while (beam < last && beam->end <= share) beam++;
        double before = beam > first ? beam[-1].end : 0, size = (double)beam->size,
               width = size / (beam->end - before);
        batch->u[i] = beam->u + (float)((share - before) * width);
        batch->v[i] = beam->v + (float)(size * kronecker(GOLDEN_STEP, batch->first + i, shift));
        batch->area[i] = (float)(size * width * step);
    }
}
