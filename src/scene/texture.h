/* Textures, and paints, which are a colour or a texture. */
#pragma once

#include "base/digest.h"
#include "base/file_version.h"
#include "base/references.h"
#include "image/bytes.h"
#include "kernel/flat/material.h"
#include "rtlua/formula.h"

/* At most one of the two. */
typedef struct {
    RtImage *image;
    uint8_t *bytes;
} Pixels;

struct RtTexture {
    References references;
    FlatTexture flat; /* a texture needs no compiling: the kernel reads this very struct */
    RtTexture *cells[2];
    Pixels numbers;    /* of an image */
    Pixels colors;     /* only of a file whose profile is not sRGB */
    RtTexture *viewed; /* has the pixels of a view */
    RtFormula *formula;
    int nesting;
    double brightness; /* roughly its mean; 0 only if it is black all over */
    Digest digest;
    RtTextureCache *cache; /* where others find it, or NULL; and then: */
    Digest source;         /* of its image or file */
    FileVersion version;   /* of that file */
};

RtTexture *texture_new(TextureKind kind, double scale, const char *name, RtError *error);

/* NULL stays NULL. */
RtTexture *texture_retain(RtTexture *texture);

/* Without `contents`, the name is a path to read. */
RtTexture *texture_of_file(RtTextureCache *cache, const char *name, const Bytes *contents,
                           bool heeds_profile, RtError *error);

/* Whether `texture` can be filtered with the alpha map as its pixels' weights; either may be NULL.
 * The second makes that view of it, which must not outlast `alpha`. */
bool texture_fits_alpha(const RtTexture *texture, const RtTexture *alpha);
RtTexture *texture_weighted_by(RtTexture *texture, const RtTexture *alpha, RtError *error);

/* For a new image texture of a model file. The second multiplies it by the alpha of the vertices,
 * and then applies the cutoff, if that is above 0. */
void texture_use_second_uvs(RtTexture *texture);
void texture_use_vertex_alpha(RtTexture *texture, double cutoff);

/* Red, green or blue of an image texture that serves as a colour. */
double image_channel(const RtTexture *texture, double u, double v, uint32_t channel);

/* NaN gives 0. */
static inline float tamed(float value) {
    return value > 0 ? (value < MOST_RADIANCE ? value : MOST_RADIANCE) : 0;
}

Digest digest_paint(Digest earlier, RtPaint paint);

/* Of a paint that is no texture. It is exact for a grey. */
static inline double paint_amount(RtPaint paint) {
    RtVec3 c = paint.color;
    return c.x + ((c.y - c.x) + (c.z - c.x)) / 3;
}

/* For a texture, a grey that tells how bright a light is. */
static inline RtVec3 paint_mean(RtPaint paint) {
    return paint.texture ? rt_splat(paint.texture->brightness) : rt_max(paint.color, rt_splat(0));
}

static inline const FlatTexture *paint_map(RtPaint paint) {
    return paint.texture ? &paint.texture->flat : NULL;
}

static inline uint32_t paint_inputs(RtPaint paint) {
    return paint.texture ? paint.texture->flat.inputs : 0;
}
