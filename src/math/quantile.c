#include "math/quantile.h"
#include <stdlib.h>

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

void sort_floats(float *values, size_t count) { qsort(values, count, sizeof *values, by_value); }

float quantile(float *values, size_t count, double share) {
    sort_floats(values, count);
    return values[(size_t)(share * (double)(count - 1))];
}
