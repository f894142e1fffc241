/* The models that have been compiled, so that each is built once: within a frame, however often it
 * is used, and from one frame to the next. */
#pragma once

#include "base/table.h"
#include "compile/model.h"

/* With the rest zeros, it is empty. */
typedef struct {
    uint32_t lanes; /* of the kernel that its models are for */
    int threads;
    size_t bytes; /* roughly */
    List models;
    Table numbers; /* for each key, 1 more than the model's place in the list */
} Cache;

/* Sets `*model` to NULL if there is none. */
bool cache_find(Cache *cache, Digest key, Model **model, RtError *error);

/* Takes over the model, even if it fails. */
bool cache_add(Cache *cache, Digest key, Model *model, RtError *error);

/* Spares the model, if it is one, and all that is inside it, from the next sweep. Returns the size
 * of their trees. */
size_t cache_spare(const Model *model);
void cache_sweep(Cache *cache);

void cache_free(Cache *cache);
