#include "base/table.h"
#include "base/memory.h"
#include <stdlib.h>

/* The entry that holds `key`, or the free one where it belongs. A digest needs no more hashing. */
static Entry *entry_for(const Table *table, Digest key) {
    for (size_t at = key;; at++) {
        Entry *entry = &table->entries[at & (table->size - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

/* Keeps the table at most half full, and its size a power of two. */
static bool make_room(Table *table, RtError *error) {
    if (2 * table->count < table->size) return true;
    Table grown = {.count = table->count, .size = table->size ? 2 * table->size : 16};
    grown.entries = allocate(grown.size, sizeof(Entry), error);
    if (!grown.entries) return false;
    for (size_t i = 0; i < table->size; i++)
        if (table->entries[i].key) *entry_for(&grown, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = grown;
    return true;
}

uint64_t *table_value(Table *table, Digest key, RtError *error) {
    if (!make_room(table, error)) return NULL;
    key += !key;
    Entry *entry = entry_for(table, key);
    table->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

uint64_t table_find(const Table *table, Digest key) {
    return table->size ? entry_for(table, key + !key)->value : 0;
}
