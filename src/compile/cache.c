#include "compile/cache.h"
#include <stdlib.h>
#include <string.h>

bool cache_find(Cache *cache, Digest key, Model **model, RtError *error) {
    const uint64_t *number = table_value(&cache->numbers, key, error);
    *model = number && *number ? ((Model **)cache->models.items)[*number - 1] : NULL;
    return number != NULL;
}

/* A shape takes about as much in its record as in the tree. */
static size_t bytes_of(const Model *model) { return 2 * (sizeof *model + model->tree_bytes); }

bool cache_add(Cache *cache, Digest key, Model *model, RtError *error) {
    uint64_t *number = table_value(&cache->numbers, key, error);
    if (!number || !list_add(&cache->models, &model, sizeof(Model *), error)) {
        model_free(model);
        return false;
    }
    model->key = key;
    *number = cache->models.count;
    cache->bytes += bytes_of(model);
    return true;
}

size_t cache_spare(const Model *model) {
    if (!model || model->in_use) return 0;
    ((Model *)model)->in_use = true;
    size_t bytes = model->tree_bytes;
    for (uint32_t i = 0; i < model->records[KIND_INSTANCE].count; i++)
        bytes += cache_spare(model_of(instance_at(&model->flat, i)));
    for (size_t i = 0; i < model->fields.count; i++)
        bytes += cache_spare(((const Model **)model->fields.items)[i]);
    return bytes;
}

/* The table keeps its size, so putting the keys back needs no memory. */
void cache_sweep(Cache *cache) {
    Model **models = cache->models.items;
    size_t count = cache->models.count;
    if (cache->numbers.entries)
        memset(cache->numbers.entries, 0, cache->numbers.size * sizeof(Entry));
    cache->numbers.count = cache->models.count = cache->bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (models[i]->in_use) {
            models[i]->in_use = false;
            cache_add(cache, models[i]->key, models[i], &(RtError){{0}});
        } else {
            model_free(models[i]);
        }
    }
}

void cache_free(Cache *cache) {
    for (size_t i = 0; i < cache->models.count; i++) model_free(((Model **)cache->models.items)[i]);
    free(cache->models.items);
    free(cache->numbers.entries);
}
