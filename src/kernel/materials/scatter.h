/* The ways in which a surface turns a ray: for each, how to draw a direction, and the pdf of
 * those draws over solid angle. `incoming` points at the surface, and all directions are unit. */
#pragma once

#include "kernel/materials/surface.h"
#include "kernel/warp.h"

/* Toward a point on the unit sphere that touches the surface, as in the book. The sphere's axis is
 * upright, whatever the normal. So samples are well spread between sky and ground even over a pixel
 * of many normals, which a frame around each normal would not give. */
INLINE Vecs lambertian_sample(Vecs normal, Square at) {
    Vecs point = on_cap(at, splat(2)), direction = add(normal, (Vecs){point.y, point.z, point.x});
    return unit(choose3(dot(direction, normal) > 1e-6F, direction, normal));
}

INLINE Floats lambertian_pdf(Vecs normal, Vecs outgoing) {
    return maximum(dot(normal, outgoing), splat(0)) * (1 / PI);
}

INLINE Vecs hemisphere_sample(Vecs normal, Square at) {
    return around(normal, on_cap(at, splat(1)));
}

INLINE Floats hemisphere_pdf(Vecs normal, Vecs outgoing) {
    return choose(dot(normal, outgoing) > 0, splat(0.5F / PI), splat(0));
}

/* Aims at a point on a sphere of radius `fuzz` around the tip of the mirror direction. */
INLINE Vecs metal_sample(Vecs incoming, Vecs normal, Floats fuzz, Square at) {
    Vecs local = scale(on_cap(at, splat(2)), fuzz);
    local.z += 1;
    return around(reflect(incoming, normal), local);
}

/* A direction pierces that sphere twice, and this is the sum over both points. It grows without
 * bound toward the rim, where they meet. A perfect mirror has no pdf, and gives 0. */
INLINE Floats metal_pdf(Vecs incoming, Vecs normal, Floats fuzz, Vecs outgoing) {
    Vecs mirror = reflect(incoming, normal);
    Floats cosine = dot(mirror, outgoing);
    Vecs sideways = add_scaled(outgoing, -cosine, mirror); /* 1 - cosine^2 would lose small fuzz */
    Floats inside = fuzz * fuzz - dot(sideways, sideways);
    Floats pdf = mul_add(cosine, cosine, inside) / (2 * PI * fuzz * square_root(inside));
    return zero_unless((cosine > 0) & (inside > 0), minimum(pdf, splat(1e15F)));
}

/* Schlick's approximation, for a ratio `eta` of the two indices of refraction. */
INLINE Floats reflectance(Floats cosine, Floats eta) {
    Floats root = (1 - eta) / (1 + eta), head_on = root * root, m = 1 - cosine;
    return mul_add(1 - head_on, (m * m) * (m * m) * m, head_on);
}

/* Reflects or refracts, in proportion to the light that goes each way. */
INLINE Vecs dielectric_sample(Vecs incoming, const Surface *surface, Floats ior, Floats choice) {
    Vecs normal = surface->shading;
    Floats eta = choose(surface->front, 1 / ior, ior);
    Floats cos_in = minimum(-dot(incoming, normal), splat(1));
    Floats cos_out_squared = 1 - eta * eta * (1 - cos_in * cos_in); /* Snell's law */
    Mask reflects = (cos_out_squared <= 0) | (choice < reflectance(cos_in, eta));
    Vecs refracted =
        add_scaled(scale(incoming, eta), eta * cos_in - square_root(cos_out_squared), normal);
    return choose3(reflects, reflect(incoming, normal), refracted);
}

/* Henyey and Greenstein's phase function, in which `g` is the mean cosine of the turn. */
INLINE Floats fog_pdf(Vecs incoming, Floats g, Vecs outgoing) {
    Vecs gap = add_scaled(outgoing, -g, incoming);
    Floats squared = dot(gap, gap);
    return (1 - g * g) / (4 * PI * squared * square_root(squared));
}

/* The inverse of its distribution, arranged so as not to divide by g. */
INLINE Vecs fog_sample(Vecs incoming, Floats g, Square at) {
    Floats even = 1 - 2 * at.u, lean = (even + g) / (1 + g * even);
    Floats cosine = clamp(lean + 0.5F * g * (1 - lean * lean), splat(-1), splat(1));
    return around(incoming, on_circle(square_root(1 - cosine * cosine), at.v, cosine));
}
