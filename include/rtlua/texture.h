/* Textures. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/image.h"
#include "rtlua/linkage.h"
#include "rtlua/vec3.h"

RT_BEGIN_API

#define RT_MAX_TEXTURE_NESTING 100 /* checkers inside one another */

typedef struct RtTexture RtTexture;

/* A colour or an amount: from the texture if there is one, and else the same everywhere. An amount
 * is the mean of the three channels. */
typedef struct {
    RtVec3 color;
    RtTexture *texture;
} RtPaint;

static inline RtPaint rt_color(RtVec3 color) {
    RtPaint paint = {color, NULL};
    return paint;
}

static inline RtPaint rt_amount(double amount) { return rt_color(rt_splat(amount)); }

/* Alternating cubes of this size. The one from the origin toward (1, 1, 1) is even. */
RtTexture *rt_checker(double size, RtPaint even, RtPaint odd, RtError *error);

/* The book's marble. `scale` is the frequency of its stripes. */
RtTexture *rt_marble(double scale, RtError *error);

/* The first copies the image. With the second, an 8- or 16-bit file is decoded from sRGB, or by its
 * ICC profile, where it serves as a colour, and not where it serves as an amount. */
RtTexture *rt_image_texture(const RtImage *image, RtError *error);
RtTexture *rt_file_texture(const char *path, RtError *error);
/* The same for a file that is in memory. `name` is for messages. */
RtTexture *rt_memory_texture(const char *name, const void *bytes, size_t size, RtError *error);

/* Textures that come through one cache share their pixels, if they are of equal images or of a file
 * that has not changed. It keeps none of them alive, and threads may share it. */
typedef struct RtTextureCache RtTextureCache;

RtTextureCache *rt_texture_cache_new(RtError *error);
void rt_texture_cache_release(RtTextureCache *cache);

/* A NULL cache shares nothing. */
RtTexture *rt_cached_image_texture(RtTextureCache *cache, const RtImage *image, RtError *error);
RtTexture *rt_cached_file_texture(RtTextureCache *cache, const char *path, RtError *error);

typedef enum { RT_RED, RT_GREEN, RT_BLUE, RT_ALPHA, RT_ALL_COLORS } RtChannel;

/* What lies beyond an image's edges. A tiled image repeats too, but its edges do not blend with the
 * opposite ones, so that it can fill a quad. */
typedef enum { RT_WRAP_TILE, RT_WRAP_REPEAT, RT_WRAP_CLAMP, RT_WRAP_MIRROR } RtWrap;

/* A way to read an image texture, in the order of its steps. */
typedef struct {
    double uv[2][3]; /* it is read at uv * (u, v, 1), with v running upward in both */
    RtWrap wrap[2];
    bool nearest; /* or else bilinear */
    bool linear;  /* never decoded; nor is alpha ever */
    RtChannel channel;
    RtVec3 factor, offset; /* the value becomes factor * value + offset */
    double cutoff;         /* if above 0, a threshold: 1 from here up, and 0 below */
} RtImageView;

static inline RtImageView rt_plain_view(void) {
    /* Without designators, which C++ has only since 2020. */
    RtImageView view = {{{1, 0, 0}, {0, 1, 0}},
                        {RT_WRAP_TILE, RT_WRAP_TILE},
                        false,
                        false,
                        RT_ALL_COLORS,
                        {1, 1, 1},
                        {0, 0, 0},
                        0};
    return view;
}

/* Shares the pixels of an image texture. If that has a view already, the new one replaces it. */
RtTexture *rt_texture_view(RtTexture *image, const RtImageView *view, RtError *error);

/* Whether it is an image with some alpha below 1. As a material's alpha, such an image gives its
 * alpha channel where RT_ALL_COLORS is asked for. */
bool rt_texture_has_alpha(const RtTexture *texture);

/* The memory that its own pixels take. */
size_t rt_texture_bytes(const RtTexture *texture);
void rt_texture_release(RtTexture *texture);

RT_END_API
