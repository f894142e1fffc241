/* The memory of a Lua state. */
#pragma once

#include <stddef.h>

enum { HEAP_GRAIN = 8, HEAP_CLASSES = 16 };

/* All zeros is an empty heap. */
typedef struct {
    void *free[HEAP_CLASSES + 1]; /* for each size, a list through the blocks' first words */
    char *next[HEAP_CLASSES + 1], *end[HEAP_CLASSES + 1];
    char *spare, *spare_end; /* what is left of the newest slab */
    void *slabs;
    size_t bytes; /* in slabs */
} Heap;

/* A lua_Alloc, whose first argument is a Heap. */
void *heap_resize(void *heap, void *block, size_t old_size, size_t size);

/* For when the state is closed. */
void heap_free(Heap *heap);
