#pragma once

#include "base/digest.h"
#include "base/references.h"
#include "kernel/flat_material.h"
#include "rtlua/formula.h"

struct RtTexture {
    References references;
    FlatTexture flat; /* a texture needs no compiling: the kernel reads this very struct */
    RtTexture *cells[2];
    RtImage *image;
    RtFormula *formula;
    int nesting;
    double brightness; /* roughly its mean; 0 only if it is black all over */
    Digest digest;
};

/* NULL stays NULL. */
RtTexture *texture_retain(RtTexture *texture);

Digest digest_paint(Digest earlier, RtPaint paint);
double paint_brightness(RtPaint paint);

static inline const FlatTexture *paint_map(RtPaint paint) {
    return paint.texture ? &paint.texture->flat : NULL;
}

static inline uint32_t paint_inputs(RtPaint paint) {
    return paint.texture ? paint.texture->flat.inputs : 0;
}
