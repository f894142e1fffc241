/* Lists whose items each have a share of something, and begin with a double: the sum of their own
 * share and those before it. */
#pragma once

#include "base/list.h"

/* The item, of this `size`, whose share holds `place`. */
static inline const void *share_holding(const List *list, size_t size, double place) {
    const char *items = list->items;
    size_t at = 0;
    for (size_t count = list->count; count > 1; count -= count / 2) {
        const double *end = (const void *)(items + (at + count / 2 - 1) * size);
        at += *end <= place ? count / 2 : 0;
    }
    return items + at * size;
}
