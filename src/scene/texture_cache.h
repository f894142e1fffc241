/* Live image textures, by the digest of their source. A cache owns none of them: each holds a
 * reference to it, and leaves it when it is freed. A NULL cache finds and keeps nothing. */
#pragma once

#include "scene/texture.h"

/* A new reference to the texture with this source, or NULL. With a `path`, that file must still be
 * the texture's version of it. */
RtTexture *texture_cache_find(RtTextureCache *cache, Digest source, const char *path);

/* Enters a texture in place of any other of its source, and returns it. NULL stays NULL. For want
 * of memory it may not be entered, which loses only time. */
RtTexture *texture_cache_add(RtTextureCache *cache, Digest source, RtTexture *texture);

/* For a texture that has lost its last owner. */
void texture_cache_remove(const RtTexture *texture);
