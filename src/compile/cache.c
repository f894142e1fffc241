#include "compile/cache.h"
#include <stdlib.h>
#include <string.h>

bool cache_find(Cache *cache, Digest key, Geometry **geometry, RtError *error) {
    const uint64_t *number = table_value(&cache->numbers, key, error);
    *geometry = number && *number ? ((Geometry **)cache->geometries.items)[*number - 1] : NULL;
    return number != NULL;
}

/* A shape takes about as much in its record as in the BVH. */
static size_t bytes_of(const Geometry *geometry) {
    return 2 * (sizeof *geometry + geometry->bvh_bytes);
}

bool cache_add(Cache *cache, Digest key, Geometry *geometry, RtError *error) {
    uint64_t *number = table_value(&cache->numbers, key, error);
    if (!number || !list_add(&cache->geometries, &geometry, sizeof(Geometry *), error)) {
        geometry_free(geometry);
        return false;
    }
    geometry->key = key;
    *number = cache->geometries.count;
    cache->bytes += bytes_of(geometry);
    return true;
}

size_t cache_spare(const Geometry *geometry) {
    if (!geometry || geometry->in_use) return 0;
    ((Geometry *)geometry)->in_use = true;
    size_t bytes = geometry->bvh_bytes;
    for (uint32_t i = 0; i < geometry->records[KIND_INSTANCE].count; i++)
        bytes += cache_spare(geometry_of(instance_at(&geometry->flat, i)));
    for (size_t i = 0; i < geometry->fields.count; i++)
        bytes += cache_spare(((const Geometry **)geometry->fields.items)[i]);
    return bytes;
}

/* The table keeps its size, so putting the keys back needs no memory. */
void cache_sweep(Cache *cache) {
    Geometry **geometries = cache->geometries.items;
    size_t count = cache->geometries.count;
    if (cache->numbers.entries)
        memset(cache->numbers.entries, 0, cache->numbers.size * sizeof(Entry));
    cache->numbers.count = cache->geometries.count = cache->bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (geometries[i]->in_use) {
            geometries[i]->in_use = false;
            cache_add(cache, geometries[i]->key, geometries[i], &(RtError){{0}});
        } else {
            geometry_free(geometries[i]);
        }
    }
}

void cache_free(Cache *cache) {
    for (size_t i = 0; i < cache->geometries.count; i++)
        geometry_free(((Geometry **)cache->geometries.items)[i]);
    free(cache->geometries.items);
    free(cache->numbers.entries);
}
