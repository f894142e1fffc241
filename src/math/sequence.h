/* Numbers from 0 to 1 that follow from a seed. */
#pragma once

#include "base/digest.h"

/* Steps whose multiples are well spread: by the golden ratio, and in pairs by the plastic number.
 */
#define GOLDEN_STEP 0x9E3779B9U
#define PLASTIC_STEP_1 0xC13FA9A9U
#define PLASTIC_STEP_2 0x91E10DA5U

static inline uint32_t seed_for(uint32_t seed, uint32_t use) {
    return (uint32_t)DIGEST_NUMBERS(seed, use);
}

/* The term `index` of the Kronecker sequence with this step. */
static inline double kronecker(uint32_t step, uint32_t index, uint32_t shift) {
    return (index * step + shift) * 0x1p-32;
}

static inline double random_for(uint32_t seed, uint32_t use) {
    return seed_for(seed, use) * 0x1p-32;
}
