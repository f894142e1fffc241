/* A scene's script makes millions of small values, and malloc scatters them among each other and
 * among the scene's own objects. Here each size has runs of its own, so the collector and the
 * compiler read memory in order. Lua says how large a block is, so it needs no header. */
#include "lua/interpreter/heap.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { RUN = 16 << 10, SMALLEST_SLAB = 256 << 10, LARGEST_SLAB = 8 << 20 };

/* 0 for a block that is left to malloc, as all are where a sanitizer is to watch them. */
static size_t class_of(size_t size) {
#ifdef __SANITIZE_ADDRESS__
    size = 0;
#endif
    return size <= HEAP_CLASSES * HEAP_GRAIN ? (size + HEAP_GRAIN - 1) / HEAP_GRAIN : 0;
}

static bool add_slab(Heap *heap) {
    size_t size = heap->bytes < 2 * LARGEST_SLAB ? SMALLEST_SLAB : LARGEST_SLAB;
    char *slab = allocate_aligned(size, 1, &(RtError){{0}});
    if (!slab) return false;
    *(void **)slab = heap->slabs;
    heap->slabs = slab;
    heap->bytes += size;
    heap->spare = slab + 64;
    heap->spare_end = slab + size;
    return true;
}

static bool add_run(Heap *heap, size_t class) {
    if (heap->spare == heap->spare_end && !add_slab(heap)) return false;
    size_t left = (size_t)(heap->spare_end - heap->spare), size = left < RUN ? left : RUN;
    heap->next[class] = heap->spare;
    heap->end[class] = heap->spare + size - size % (class * HEAP_GRAIN);
    heap->spare += size;
    return true;
}

static void *take(Heap *heap, size_t class) {
    void *block = heap->free[class];
    if (block) {
        heap->free[class] = *(void **)block;
        __builtin_prefetch(heap->free[class]);
        return block;
    }
    if (heap->next[class] == heap->end[class] && !add_run(heap, class)) return NULL;
    heap->next[class] += class * HEAP_GRAIN;
    return heap->next[class] - class * HEAP_GRAIN;
}

static void give_back(Heap *heap, void *block, size_t class) {
    if (!class) {
        free(block);
        return;
    }
    *(void **)block = heap->free[class];
    heap->free[class] = block;
}

void *heap_resize(void *heap, void *block, size_t old_size, size_t size) {
    size_t old_class = block ? class_of(old_size) : 0, class = class_of(size);
    if (class == old_class && size > 0) return class ? block : realloc(block, size);
    void *moved = class ? take(heap, class) : size ? malloc(size) : NULL;
    if (!block || (size && !moved)) return moved;
    if (moved) memcpy(moved, block, size < old_size ? size : old_size);
    give_back(heap, block, old_class);
    return moved;
}

void heap_free(Heap *heap) {
    for (void *slab = heap->slabs, *earlier; slab; slab = earlier) {
        earlier = *(void **)slab;
        free(slab);
    }
}
