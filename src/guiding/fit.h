/* From a region's tally to what the kernel needs to know of it. */
#pragma once

#include "kernel/flat/guide.h"

/* It guides no ray, and spares no shadow ray. */
#define UNTAUGHT_REGION                                                                            \
    ((Region){.worth = 1 / ROULETTE_THROUGHPUT, .shadow_worth = 1e30F, .dimness = 1})

float tally_value(const _Atomic int64_t *sum);

/* `level` is as in Lesson. One bounce in `rarity` finds much light. */
void fit_region(const RegionTally *tally, float level, float rarity, Region *region,
                Distribution *distribution);

/* The two may be the same. */
void scale_tally(RegionTally *to, const RegionTally *from, double factor);
