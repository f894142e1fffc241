/* Sheen: fibres that stand on a surface, and catch the light at grazing angles. Their normals have
 * the distribution of Conty and Kulla, "Production Friendly Microfacet Sheen BRDF", as in glTF. */
#pragma once

#include "kernel/materials/albedos.h"
#include "kernel/materials/ggx.h"

typedef struct {
    Vecs color;   /* times the light that reaches it */
    Floats power; /* of the sine of a normal's lean */

    /* The area that the fibres show from the side. With it, GGX's shadowing is within a few percent
     * of the paper's fit, and unlike that it never makes light. */
    Floats width;
    Floats crowding; /* of the draws, toward the horizon */
} Sheen;

INLINE Sheen sheen_of(Vecs color, Floats roughness) {
    Floats power = 1 / (roughness * roughness);
    return (Sheen){color, power, (2 + power) * square_root(2 / (PI * (power + 2.5F))),
                   0.5F * (1 / roughness - 1)};
}

/* For white fibres, and times the `cosine` of `outgoing`. `base` has the normal and the view. */
INLINE Floats sheen_value(const Sheen *sheen, const Microfacets *base, Vecs outgoing,
                          Floats cosine) {
    Floats height = dot(unit(add(base->view, outgoing)), base->normal);
    Floats lean = logarithm(maximum(1 - height * height, splat(1e-12F)));
    Floats fibres = (2 + sheen->power) * (0.5F / PI) * exponential(0.5F * sheen->power * lean);
    Floats near = square_root(squared_area(sheen->width, base->cosine)),
           far = square_root(squared_area(sheen->width, cosine));
    return 0.5F * fibres * cosine / mul_add(near, cosine, far * base->cosine);
}

INLINE Vecs sheen_sample(const Sheen *sheen, Vecs normal, Square at) {
    Floats cosine = (1 - at.u) / mul_add(sheen->crowding, at.u, splat(1));
    return around(normal, on_circle(square_root(1 - cosine * cosine), at.v, cosine));
}

INLINE Floats sheen_pdf(const Sheen *sheen, Floats cosine) {
    Floats thinning = mul_add(sheen->crowding, cosine, splat(1));
    return (1 + sheen->crowding) / (2 * PI * thinning * thinning);
}
