/* The image textures that are alive in this process, by their source. Pixels that are asked for
 * again are then neither decoded nor held twice. The register owns none of them. */
#pragma once

#include "scene/texture.h"

/* A new reference to the texture with this source, or NULL. With a `path`, that file must still be
 * the texture's version of it. */
RtTexture *shared_pixels_find(Digest source, const char *path);

/* Enters a texture under its source, in place of any other. It may fail to, which loses nothing. */
void shared_pixels_add(RtTexture *texture);

/* For a texture that has lost its last owner. */
void shared_pixels_remove(const RtTexture *texture);
