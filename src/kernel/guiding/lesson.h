/* Traces a batch of training paths, and adds what they found to their regions' tallies. */
#pragma once

#include "kernel/integrator.h"

/* One path teaches no more than this, in times its pixel. */
#define MOST_FOUND 300.0F

/* NaN counts as the most. */
INLINE void add_to_tally(_Atomic int64_t *sum, float value) {
    float held = value < 1e7F ? value : 1e7F;
    atomic_fetch_add_explicit(sum, (int64_t)((held > -1e7F ? held : 0) * TALLY_UNIT),
                              memory_order_relaxed);
}

/* The light that came to an entry's path by the ray that left it. */
INLINE float found_after(const Workspace *space, uint32_t entry) {
    return radiance_in(space->light[space->journal.slot[entry]]) - space->journal.before[entry];
}

static void sum_pixels(const Workspace *space, LessonPixel *pixels) {
    enum { HALF = LESSON_SAMPLES / 2 };
    bool has_bounced[MAX_BATCH_PATHS] = {0};
    memset(pixels, 0, LESSON_PIXELS * sizeof *pixels);
    for (uint32_t slot = 0; slot < MAX_BATCH_PATHS; slot++)
        pixels[slot / LESSON_SAMPLES].radiance[slot / HALF % 2] +=
            radiance_in(space->light[slot]) / HALF;
    for (uint32_t i = 0; i < space->journal.count; i++) {
        uint32_t slot = space->journal.slot[i];
        if (has_bounced[slot]) continue;
        has_bounced[slot] = true;
        pixels[slot / LESSON_SAMPLES].indirect[slot / HALF % 2] += found_after(space, i) / HALF;
        pixels[slot / LESSON_SAMPLES].bounced++;
    }
}

static void pick_points(const Journal *journal, float (*points)[3]) {
    for (uint32_t i = 0; i < LESSON_POINTS; i++)
        for (size_t axis = 0; axis < 3; axis++)
            points[i][axis] =
                journal->count ? journal->point[axis][i * journal->count / LESSON_POINTS] : 0;
}

INLINE void add_entry(float sums[REGION_SUMS], const Journal *journal, uint32_t entry, float weight,
                      float level) {
    sums[SUM_CARRIED] += weight * level * journal->carried[entry];
    sums[SUM_OFFERED] += weight * journal->offered[entry];
    sums[SUM_ARRIVED] += weight * journal->arrived[entry];
    for (size_t axis = 0; axis < 3; axis++) sums[SUM_NORMAL + axis] += journal->normal[axis][entry];
    sums[SUM_BOUNCES]++;
}

/* A region's sums are first added up here, so that threads seldom wait for each other. */
static void tally_journal(const FlatGuide *guide, const Lesson *lesson, Workspace *space,
                          LessonResult *result) {
    const Journal *journal = &space->journal;
    float(*sums)[REGION_SUMS] = space->region_sums, weights[LESSON_PIXELS];
    memset(sums, 0, lesson->regions * sizeof *sums);
    for (uint32_t i = 0; i < LESSON_PIXELS; i++)
        weights[i] = weight_of_pixel(&result->pixels[i], lesson->level);
    for (uint32_t i = 0; i < journal->count; i++) {
        uint32_t region = guide->cells[journal->cell[i]];
        float weight = weights[journal->slot[i] / LESSON_SAMPLES],
              found = weight * found_after(space, i);
        add_entry(sums[region], journal, i, weight, lesson->level);
        atomic_fetch_add_explicit(&lesson->visits[journal->cell[i]], 1, memory_order_relaxed);
        if (!(found > 0)) continue;
        found = found < MOST_FOUND ? found : MOST_FOUND;
        sums[region][SUM_FOUND] += found;
        _Atomic int64_t *bin = lesson->tallies[region].found[journal->bin[i]];
        add_to_tally(&bin[0], found);
        add_to_tally(&bin[1], found * found);
        result->squares += (double)(found * found);
        result->unguided_squares += (double)(found * found * journal->boost[i]);
    }
    for (uint32_t region = 0; region < lesson->regions; region++)
        for (size_t i = 0; i < REGION_SUMS && sums[region][SUM_BOUNCES] > 0; i++)
            add_to_tally(&lesson->tallies[region].sums[i], sums[region][i]);
}

/* The batch has LESSON_SAMPLES for each of LESSON_PIXELS, and the view has a guide. */
static void trace_lesson(const FlatWorld *world, const FlatView *view, const Batch *batch,
                         void *workspace, const Lesson *lesson, LessonResult *result) {
    Workspace *space = workspace;
    Journal *journal = &space->journal;
    Float4 sums[LESSON_PIXELS];
    journal->count = journal->settled = 0;
    journal->is_open = true;
    result->rays = trace_batch(world, view, batch, workspace, sums);
    journal->is_open = false;
    sum_pixels(space, result->pixels);
    pick_points(journal, result->points);
    result->squares = result->unguided_squares = 0;
    if (lesson->tallies) tally_journal(view->guide, lesson, space, result);
}
