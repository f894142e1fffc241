/* A number for each digest. */
#pragma once

#include "base/digest.h"
#include "base/error.h"

typedef struct {
    Digest key;
    uint64_t value;
} Entry;

/* All zeros is an empty table, and `entries` goes back through free(). */
typedef struct {
    Entry *entries; /* a key of 0 marks a free one */
    size_t count, size;
} Table;

/* The number for `key`, which starts as 0. It may move at the next call. */
uint64_t *table_value(Table *table, Digest key, RtError *error);

/* The same without changing the table, so that threads can share it. */
uint64_t table_find(const Table *table, Digest key);
