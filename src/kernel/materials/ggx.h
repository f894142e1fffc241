/* A rough surface as a field of tiny smooth microfacets, whose slopes follow the GGX distribution.
 * `view` points away from the surface, on the side of the normal, and all directions are unit. */
#pragma once

#include "kernel/warp.h"

/* The slopes along one tangent are steeper than those across it. */
typedef struct {
    Vecs tangent;  /* zero in the lanes that have none */
    Floats factor; /* on the width; 1 in those lanes */
} Anisotropy;

typedef struct {
    Vecs normal, view;
    Floats cosine; /* between those, and above 0 */
    Floats width;  /* the square of the roughness; 0 for a delta lobe, which has no pdf */
    Floats reach;  /* 1 to draw all the microfacets in view; see reflecting_reach */
    const Anisotropy *stretch; /* NULL if no lane has one */
} Microfacets;

INLINE bool is_stretched(const Microfacets *microfacets) {
    return __builtin_expect(microfacets->stretch != NULL, false);
}

INLINE Floats greatest_width(const Microfacets *microfacets) {
    return microfacets->width *
           (is_stretched(microfacets) ? microfacets->stretch->factor : splat(1));
}

/* Scales the part of `v` that lies along the tangent. */
INLINE Vecs stretched(const Anisotropy *stretch, Vecs v, Floats factor) {
    return add_scaled(v, (factor - 1) * dot(v, stretch->tangent), stretch->tangent);
}

/* Fresnel's share of unpolarised light that is reflected. `eta` is the index of the far side over
 * that of the near one. */
INLINE Floats fresnel(Floats cosine, Floats eta) {
    Floats far = square_root(maximum(mul_add(cosine, cosine, eta * eta - 1), splat(0)));
    Floats s = (cosine - far) / (cosine + far),
           p = (eta * eta * cosine - far) / (eta * eta * cosine + far);
    return minimum(0.5F * (s * s + p * p), splat(1));
}

/* Schlick's approximation, which is glTF's definition of a metal. */
INLINE Vecs metal_color(Vecs head_on, Floats cosine) {
    Floats m = 1 - cosine, rim = (m * m) * (m * m) * m;
    return add_scaled(grey(rim), 1 - rim, head_on);
}

/* Steep microfacets reflect into the surface. Where nothing refracts they need not be drawn, which
 * saves up to half of the draws. The bound is from Eto and Tokuyoshi, "Bounded VNDF Sampling for
 * Smith-GGX Reflections". */
INLINE Floats reflecting_reach(Floats width, Floats cosine) {
    Floats rim = 1 + square_root(1 - cosine * cosine), squared = width * width;
    return (1 - squared) * rim * rim / mul_add(squared, cosine * cosine, rim * rim);
}

/* Scales the part of `v` that lies along the surface by the width. */
INLINE Vecs narrowed(const Microfacets *microfacets, Vecs v) {
    if (is_stretched(microfacets))
        v = stretched(microfacets->stretch, v, microfacets->stretch->factor);
    return unit(add_scaled(scale(v, microfacets->width),
                           (1 - microfacets->width) * dot(v, microfacets->normal),
                           microfacets->normal));
}

/* The normal of a microfacet, in proportion to how much of it the view sees. After Dupuy and
 * Benyoub, "Sampling Visible GGX Normals with Spherical Caps". */
INLINE Vecs sample_visible_normal(const Microfacets *microfacets, Square at) {
    Vecs view = narrowed(microfacets, microfacets->view);
    Vecs mirrored = around(microfacets->normal,
                           on_cap(at, 1 + microfacets->reach * dot(view, microfacets->normal)));
    return choose3(microfacets->width > 0, narrowed(microfacets, add(view, mirrored)),
                   microfacets->normal);
}

INLINE Floats squared_area(Floats width, Floats cosine) {
    return mul_add(1 - width * width, cosine * cosine, width * width);
}

/* The area that all microfacets, facing or not, show to a direction that has this cosine. */
INLINE Floats shown_area(const Microfacets *microfacets, Vecs direction, Floats cosine) {
    Floats squared = squared_area(microfacets->width, cosine);
    if (is_stretched(microfacets)) {
        Floats along = microfacets->width * dot(direction, microfacets->stretch->tangent),
               factor = microfacets->stretch->factor;
        squared = mul_add(factor * factor - 1, along * along, squared);
    }
    return square_root(squared);
}

/* Twice the area that the microfacets within reach show to the view. */
INLINE Floats drawn_area(const Microfacets *microfacets) {
    return mul_add(microfacets->reach, microfacets->cosine,
                   shown_area(microfacets, microfacets->view, microfacets->cosine));
}

/* The pdf of sample_visible_normal's draws, over the cosine between the view and the microfacet. */
INLINE Floats microfacet_pdf(const Microfacets *microfacets, Vecs microfacet) {
    Floats height = dot(microfacet, microfacets->normal),
           squared = microfacets->width * microfacets->width;
    Vecs lean =
        add_scaled(microfacet, -height, microfacets->normal); /* 1 - height^2 would be too coarse */
    Floats area = drawn_area(microfacets);
    if (is_stretched(microfacets)) {
        lean = stretched(microfacets->stretch, lean, 1 / microfacets->stretch->factor);
        area *= microfacets->stretch->factor;
    }
    Floats spread = mul_add(squared, height * height, dot(lean, lean));
    return zero_unless(squared > 0, 2 * squared / (PI * spread * spread * area));
}

/* The weight of a draw that leaves at this cosine: the share of its light that gets past the other
 * microfacets. In Smith's model, a microfacet that is high enough to be seen is likelier to be lit.
 */
INLINE Floats unshadowed(const Microfacets *microfacets, Vecs outgoing, Floats cosine) {
    Floats near = shown_area(microfacets, microfacets->view, microfacets->cosine),
           far = shown_area(microfacets, outgoing, cosine);
    return drawn_area(microfacets) * cosine / mul_add(near, cosine, far * microfacets->cosine);
}
