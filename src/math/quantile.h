#pragma once

#include <stddef.h>

void sort_floats(float *values, size_t count);

/* The value that this `share` of them lie below. It sorts them, and there must be one. */
float quantile(float *values, size_t count, double share);
