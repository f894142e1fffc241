#include "base/numbering.h"
#include "base/memory.h"
#include <stdlib.h>

/* The slot that holds `item`, or the free one where it belongs. */
static uint32_t *slot_of(const Numbering *numbering, const void *item) {
    size_t at = (size_t)((uint64_t)(uintptr_t)item * 0x9E3779B97F4A7C15U >> 32);
    for (;; at++) {
        uint32_t *slot = &numbering->slots[at & (numbering->slot_count - 1)];
        if (!*slot || numbering->items[*slot - 1] == item) return slot;
    }
}

/* Keeps the table at most half full, and its size a power of two. */
static bool make_room(Numbering *numbering, RtError *error) {
    if (2 * numbering->count < numbering->slot_count) return true;
    size_t slot_count = numbering->slot_count ? 2 * numbering->slot_count : 64;
    const void **items =
        reserve(numbering->items, &numbering->item_capacity, slot_count / 2, sizeof *items, error);
    if (!items) return false;
    numbering->items = items;
    uint32_t *slots = allocate(slot_count, sizeof *slots, error);
    if (!slots) return false;
    free(numbering->slots);
    numbering->slots = slots;
    numbering->slot_count = slot_count;
    for (uint32_t i = 0; i < numbering->count; i++) *slot_of(numbering, items[i]) = i + 1;
    return true;
}

bool numbering_get(Numbering *numbering, const void *item, uint32_t *number, RtError *error) {
    if (!make_room(numbering, error)) return false;
    uint32_t *slot = slot_of(numbering, item);
    if (!*slot) {
        numbering->items[numbering->count++] = item;
        *slot = (uint32_t)numbering->count;
    }
    *number = *slot - 1;
    return true;
}

void numbering_free(Numbering *numbering) {
    free(numbering->items);
    free(numbering->slots);
}
