/* Owen-scrambled Sobol points, for the kernel's sampler. */
#pragma once

#include "kernel/flat/work.h"

/* For `count` samples of each pixel from the index `first` on. */
void sobol_fill(SampleTables *tables, uint32_t seed, int first, int count);
