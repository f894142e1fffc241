/* An array that grows. All zeros is an empty one, and `items` goes back through free(). */
#pragma once

#include "base/memory.h"

typedef struct {
    void *items;
    size_t count, capacity;
} List;

/* Adds `count` items, which are not cleared, and returns the first. */
static inline void *list_extend(List *list, size_t count, size_t size, RtError *error) {
    if (!list->items || list->count + count > list->capacity) {
        void *grown = reserve(list->items, &list->capacity, list->count + count, size, error);
        if (!grown) return NULL;
        list->items = grown;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * size;
}

static inline bool list_add(List *list, const void *item, size_t size, RtError *error) {
    void *place = list_extend(list, 1, size, error);
    if (place) __builtin_memcpy(place, item, size);
    return place != NULL;
}
