/* A rough surface as a field of tiny smooth facets, whose slopes follow the GGX distribution.
 * `view` points away from the surface, on the side of the normal, and all directions are unit. */
#pragma once

#include "kernel/warp.h"

typedef struct {
    Vecs normal, view;
    Floats cosine; /* between those, and above 0 */
    Floats width;  /* the square of the roughness; 0 for a sharp surface, which has no densities */
    Floats reach;  /* 1 to draw all the facets in view; see reflecting_reach */
} Facets;

/* Fresnel's share of unpolarised light that is reflected. `eta` is the index of the far side over
 * that of the near one. */
INLINE Floats fresnel(Floats cosine, Floats eta) {
    Floats far = square_root(maximum(mul_add(cosine, cosine, eta * eta - 1), splat(0)));
    Floats s = (cosine - far) / (cosine + far),
           p = (eta * eta * cosine - far) / (eta * eta * cosine + far);
    return minimum(0.5F * (s * s + p * p), splat(1));
}

/* Steep facets reflect into the surface. Where nothing refracts they need not be drawn, which saves
 * up to half of the draws. The bound is from Eto and Tokuyoshi, "Bounded VNDF Sampling for
 * Smith-GGX Reflections". */
INLINE Floats reflecting_reach(Floats width, Floats cosine) {
    Floats rim = 1 + square_root(1 - cosine * cosine), squared = width * width;
    return (1 - squared) * rim * rim / mul_add(squared, cosine * cosine, rim * rim);
}

/* Scales the part of `v` that lies along the surface by the width. */
INLINE Vecs narrowed(const Facets *facets, Vecs v) {
    return unit(add_scaled(scale(v, facets->width), (1 - facets->width) * dot(v, facets->normal),
                           facets->normal));
}

/* The normal of a facet, in proportion to how much of it the view sees. After Dupuy and Benyoub,
 * "Sampling Visible GGX Normals with Spherical Caps". */
INLINE Vecs visible_facet(const Facets *facets, Square at) {
    Vecs view = narrowed(facets, facets->view);
    Vecs mirrored =
        around(facets->normal, on_cap(at, 1 + facets->reach * dot(view, facets->normal)));
    return choose3(facets->width > 0, narrowed(facets, add(view, mirrored)), facets->normal);
}

/* The area that all facets, facing or not, show to a direction with this cosine. */
INLINE Floats shown_area(const Facets *facets, Floats cosine) {
    Floats squared = facets->width * facets->width;
    return square_root(mul_add(1 - squared, cosine * cosine, squared));
}

/* Twice the area that the facets within reach show to the view. */
INLINE Floats drawn_area(const Facets *facets) {
    return mul_add(facets->reach, facets->cosine, shown_area(facets, facets->cosine));
}

/* The density of visible_facet's draws, over the cosine between the view and the facet. */
INLINE Floats facet_density(const Facets *facets, Vecs facet) {
    Floats height = dot(facet, facets->normal), squared = facets->width * facets->width;
    Vecs lean = add_scaled(facet, -height, facets->normal); /* 1 - height^2 would be too coarse */
    Floats spread = mul_add(squared, height * height, dot(lean, lean));

    return zero_unless(squared > 0, 2 * squared / (PI * spread * spread * drawn_area(facets)));
}

/* The weight of a draw that leaves at this cosine: the share of its light that gets past the other
 * facets. In Smith's model, a facet that is high enough to be seen is likelier to be lit. */
INLINE Floats unshadowed(const Facets *facets, Floats cosine) {
    Floats near = shown_area(facets, facets->cosine), far = shown_area(facets, cosine);
    return drawn_area(facets) * cosine / mul_add(near, cosine, far * facets->cosine);
}
