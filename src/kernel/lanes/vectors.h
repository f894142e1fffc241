/* A point, direction or colour in each lane. */
#pragma once

#include "kernel/lanes/lanes.h"

typedef struct {
    Floats x, y, z;
} Vecs;

typedef struct {
    Vecs origin, direction; /* the direction is unit, except inside an instance */
} Rays;

/* A sample in [0, 1) x [0, 1), or texture coordinates. */
typedef struct {
    Floats u, v;
} Square;

INLINE Vecs splat3(const float v[3]) { return (Vecs){splat(v[0]), splat(v[1]), splat(v[2])}; }
INLINE Floats component(Vecs v, size_t axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
INLINE Vecs grey(Floats s) { return (Vecs){s, s, s}; }
INLINE Vecs first_three(Floats4 v) { return (Vecs){v.x, v.y, v.z}; }
INLINE Vecs add(Vecs a, Vecs b) { return (Vecs){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Vecs sub(Vecs a, Vecs b) { return (Vecs){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE Vecs mul(Vecs a, Vecs b) { return (Vecs){a.x * b.x, a.y * b.y, a.z * b.z}; }
INLINE Vecs scale(Vecs a, Floats s) { return (Vecs){a.x * s, a.y * s, a.z * s}; }

/* a + s * b */
INLINE Vecs add_scaled(Vecs a, Floats s, Vecs b) {
    return (Vecs){mul_add(s, b.x, a.x), mul_add(s, b.y, a.y), mul_add(s, b.z, a.z)};
}

INLINE Floats dot(Vecs a, Vecs b) { return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z)); }
INLINE Floats largest(Vecs a) { return maximum(a.x, maximum(a.y, a.z)); }

INLINE Floats length(Vecs a) { return square_root(dot(a, a)); }
INLINE Vecs magnitudes(Vecs a) { return (Vecs){absolute(a.x), absolute(a.y), absolute(a.z)}; }
INLINE Floats largest_magnitude(Vecs a) { return largest(magnitudes(a)); }
INLINE Floats sum_of(Vecs a) { return a.x + a.y + a.z; }

INLINE Vecs cross(Vecs a, Vecs b) {
    return (Vecs){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The sum of three vectors, each times one component of `weights`. */
INLINE Vecs blend(Vecs weights, Vecs a, Vecs b, Vecs c) {
    return add_scaled(add_scaled(scale(a, weights.x), weights.y, b), weights.z, c);
}

/* The zero vector stays zero, and does not become NaN. */
INLINE Vecs unit(Vecs a) { return scale(a, 1 / square_root(maximum(dot(a, a), splat(1e-37F)))); }

/* For a vector so long or short that its square may not fit a float. */
INLINE Vecs unit_of_any(Vecs a) {
    return unit(scale(a, 1 / maximum(largest_magnitude(a), splat(1e-37F))));
}

INLINE Vecs choose3(Mask mask, Vecs yes, Vecs no) {
    return (Vecs){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}

INLINE Square choose_square(Mask mask, Square yes, Square no) {
    return (Square){choose(mask, yes.u, no.u), choose(mask, yes.v, no.v)};
}

/* NaN gives 0. */
INLINE Vecs clamp_color(Vecs color, Floats most) {
    return (Vecs){clamp(color.x, splat(0), most), clamp(color.y, splat(0), most),
                  clamp(color.z, splat(0), most)};
}

INLINE Vecs reflect(Vecs direction, Vecs normal) {
    return add_scaled(direction, -2 * dot(direction, normal), normal);
}

/* Turns `local` so that its z lies along the unit `axis`. The two other axes are those of Duff et
 * al., "Building an Orthonormal Basis, Revisited", which need no branch. */
INLINE Vecs around(Vecs axis, Vecs local) {
    Floats sign = times_sign(splat(1), axis.z);
    Floats a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    Vecs tangent = {mul_add(sign * axis.x, axis.x * a, splat(1)), sign * b, -sign * axis.x};
    Vecs bitangent = {b, mul_add(axis.y, axis.y * a, sign), -axis.y};
    return add_scaled(add_scaled(scale(axis, local.z), local.x, tangent), local.y, bitangent);
}
