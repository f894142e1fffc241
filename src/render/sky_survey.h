/* Filling a sky's table from a formula. */
#pragma once

#include "device/device.h"

/* Fine enough that the real sun cannot slip between the cells' centres. */
enum { SURVEY_WIDTH = 1024, SURVEY_HEIGHT = 512 };

/* Until they are summed, a row's cells hold their brightness. */
static inline float *cells_of(const SkyTable *table, size_t row) {
    return table->columns + row * (table->width + 1) + 1;
}

/* Turns the `count` values after sums[0] into running shares of their excess over `level`, and
 * returns the whole excess. */
static inline double accumulate_shares(float *sums, size_t count, float level) {
    double total = 0, sum = 0;
    for (size_t i = 1; i <= count; i++) {
        sums[i] = sums[i] > level ? sums[i] - level : 0;
        total += (double)sums[i];
    }
    for (size_t i = 1; total > 0 && i <= count; i++)
        sums[i] = (float)((sum += (double)sums[i]) / total);
    return total;
}

/* Gives each cell the brightness at its centre. */
void sky_survey(SkyTable *table, const Device *device, const struct FlatTape *tape);

/* A sun reaches into cells whose centres it misses, and with no chance of their own those would
 * give specks. So the cells along the edge of what is above `bright` get patches. */
bool sky_survey_edges(SkyTable *table, const Device *device, const struct FlatTape *tape,
                      double bright, RtError *error);
