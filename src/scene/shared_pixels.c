#include "scene/shared_pixels.h"
#include <pthread.h>
#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *textures; /* a tree of tsearch(); the lock guards their versions too */

static int compare_sources(const void *first, const void *second) {
    Digest a = ((const RtTexture *)first)->source, b = ((const RtTexture *)second)->source;
    return (a > b) - (a < b);
}

RtTexture *shared_pixels_find(Digest source, const char *path) {
    pthread_mutex_lock(&lock);
    RtTexture **node = tfind(&(RtTexture){.source = source}, &textures, compare_sources);
    bool is_found = node && (!path || file_version_holds(&(*node)->version, path)) &&
                    references_add_if_any(&(*node)->references);
    RtTexture *texture = is_found ? *node : NULL;
    pthread_mutex_unlock(&lock);
    return texture;
}

void shared_pixels_add(RtTexture *texture) {
    pthread_mutex_lock(&lock);
    RtTexture **node = tsearch(texture, &textures, compare_sources);
    if (node) *node = texture;
    pthread_mutex_unlock(&lock);
}

void shared_pixels_remove(const RtTexture *texture) {
    if (!texture->source) return;
    pthread_mutex_lock(&lock);
    RtTexture **node = tfind(texture, &textures, compare_sources);
    if (node && *node == texture) tdelete(texture, &textures, compare_sources);
    pthread_mutex_unlock(&lock);
}
