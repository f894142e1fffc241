/* The bounces of a batch of training paths, and the light that each path had found by then. */
#pragma once

#include "kernel/guiding/guidance.h"

/* Later ones are left out. */
enum { MOST_ENTRIES = 12 * MAX_BATCH_PATHS };

typedef struct {
    uint32_t slot[MOST_ENTRIES], cell[MOST_ENTRIES], bin[MOST_ENTRIES];
    float point[3][MOST_ENTRIES], normal[3][MOST_ENTRIES];
    float carried[MOST_ENTRIES], offered[MOST_ENTRIES], arrived[MOST_ENTRIES]; /* see RegionSum */
    float boost[MOST_ENTRIES], before[MOST_ENTRIES];
    uint32_t count, settled; /* the others still wait for their shadow rays */
    bool is_open;
} Journal;

APART void note_bounces(Journal *journal, const Guidance *guidance, const Surface *surface,
                        Words slot, Floats throughput) {
    uint32_t at = journal->count, bits = bits_of(guidance->applies);
    if (at + LANES > MOST_ENTRIES) return;
    store_packed(&journal->slot[at], slot, bits);
    store_packed(&journal->cell[at], guidance->cell, bits);
    store_packed(&journal->bin[at], guidance->bin, bits);
    store_packed(&journal->carried[at], (Words)(throughput * guidance->boost), bits);
    store_packed(&journal->boost[at], (Words)guidance->boost, bits);
    store_packed(&journal->offered[at], (Words)guidance->offered, bits);
    for (size_t axis = 0; axis < 3; axis++) {
        store_packed(&journal->point[axis][at], (Words)component(surface->point, axis), bits);
        store_packed(&journal->normal[axis][at], (Words)component(surface->smooth, axis), bits);
    }
    journal->count += count_bits(bits);
}

INLINE float radiance_in(Float4 light) { return light[0] + light[1] + light[2]; }

/* For before the shadow rays toward the lights are traced, and after. */
APART void note_arrivals(Journal *journal, const Float4 *light, bool is_after) {
    for (uint32_t i = journal->settled; i < journal->count; i++)
        journal->arrived[i] =
            radiance_in(light[journal->slot[i]]) - (is_after ? journal->arrived[i] : 0);
}

APART void settle_journal(Journal *journal, const Float4 *light) {
    for (; journal->settled < journal->count; journal->settled++)
        journal->before[journal->settled] = radiance_in(light[journal->slot[journal->settled]]);
}
