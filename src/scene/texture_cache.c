#include "scene/texture_cache.h"
#include "base/memory.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct RtTextureCache {
    References references;
    pthread_mutex_t lock; /* guards the textures' versions too */
    void *textures;       /* a tree of tsearch() */
};

RtTextureCache *rt_texture_cache_new(RtError *error) {
    RtTextureCache *cache = allocate(1, sizeof *cache, error);
    if (!cache) return NULL;
    cache->references = 1;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void rt_texture_cache_release(RtTextureCache *cache) {
    if (!cache || !references_drop(&cache->references)) return;
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static int compare_sources(const void *first, const void *second) {
    Digest a = ((const RtTexture *)first)->source, b = ((const RtTexture *)second)->source;
    return (a > b) - (a < b);
}

RtTexture *texture_cache_find(RtTextureCache *cache, Digest source, const char *path) {
    if (!cache) return NULL;
    pthread_mutex_lock(&cache->lock);
    RtTexture **node = tfind(&(RtTexture){.source = source}, &cache->textures, compare_sources);
    bool is_found = node && (!path || file_version_holds(&(*node)->version, path)) &&
                    references_add_if_any(&(*node)->references);
    RtTexture *texture = is_found ? *node : NULL;
    pthread_mutex_unlock(&cache->lock);
    return texture;
}

RtTexture *texture_cache_add(RtTextureCache *cache, Digest source, RtTexture *texture) {
    if (!cache || !texture) return texture;
    references_add(&cache->references);
    texture->cache = cache;
    texture->source = source;
    pthread_mutex_lock(&cache->lock);
    RtTexture **node = tsearch(texture, &cache->textures, compare_sources);
    if (node) *node = texture;
    pthread_mutex_unlock(&cache->lock);
    return texture;
}

void texture_cache_remove(const RtTexture *texture) {
    RtTextureCache *cache = texture->cache;
    if (!cache) return;
    pthread_mutex_lock(&cache->lock);
    RtTexture **node = tfind(texture, &cache->textures, compare_sources);
    if (node && *node == texture) tdelete(texture, &cache->textures, compare_sources);
    pthread_mutex_unlock(&cache->lock);
    rt_texture_cache_release(cache);
}
