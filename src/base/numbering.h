/* Gives each distinct pointer a number, counting from 0 in order of first appearance. */
#pragma once

#include "base/error.h"
#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty numbering. */
typedef struct {
    const void **items; /* by number */
    uint32_t *slots;    /* a hash table of numbers + 1, with 0 for a free slot */
    size_t count, item_capacity, slot_count;
} Numbering;

bool numbering_get(Numbering *numbering, const void *item, uint32_t *number, RtError *error);
void numbering_free(Numbering *numbering);
