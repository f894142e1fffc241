/* Choosing one of many lights, after Conty Estevez and Kulla, "Importance Sampling of Many Lights
 * with Adaptive Tree Splitting". Each fork of a binary tree is taken in proportion to a guess at
 * the light that arrives from below it. */
#pragma once

#include "kernel/flat/lights.h"
#include "kernel/warp.h"

/* The place that is to be lit. In fog the normal is zero. */
typedef struct {
    Vecs point, normal;
} Receivers;

typedef struct {
    Words light;
    Floats chance;
} Choice;

/* Power over distance squared, times the greatest cosine at which the node's box is seen. */
INLINE Floats importance_of(const Places *nodes, size_t offset, const Receivers *at, Words *below) {
    Floats4 head = gather4(nodes, offset + offsetof(LightNode, center)),
            tail = gather4(nodes, offset + offsetof(LightNode, half_size));
    Vecs toward = sub(first_three(head), at->point), half = first_three(tail);
    Floats spread =
        1 / maximum(mul_add(splat(0.5F), dot(half, half), dot(toward, toward)), splat(1e-12F));
    Floats height = dot(toward, at->normal) + dot(half, magnitudes(at->normal));
    /* Never 0, so that rounding cannot hide a light that nothing else would find. */
    Floats cosine = clamp(height * square_root(spread), splat(1e-4F), splat(1));
    *below = (Words)tail.w;
    return maximum(head.w * spread * choose(dot(at->normal, at->normal) > 0, cosine, splat(1)),
                   splat(1e-36F));
}

/* The greatest cosine at which the lights below these nodes shine toward the point. */
APART Floats emitting_cosine(const FlatLights *lights, Words node, Vecs point) {
    Places nodes = places_in(lights->nodes, sizeof(LightNode), node),
           facings = places_in(lights->facings, sizeof(LightFacing), node);
    Vecs outward = sub(point, first_three(gather4(&nodes, offsetof(LightNode, center)))),
         half = first_three(gather4(&nodes, offsetof(LightNode, half_size)));
    Floats4 facing = gather4(&facings, offsetof(LightFacing, axis));
    Floats depth = gather4(&facings, offsetof(LightFacing, depth) - 3 * sizeof(float)).w,
           distance = length(outward);
    Floats height =
        dot(first_three(facing), outward) + depth + facing.w * (distance + length(half));
    return clamp(height / maximum(distance, splat(1e-12F)), splat(1e-4F), splat(1));
}

/* The chance of taking the first of two siblings. Neither gets so little that a float rounds it
 * away. */
INLINE Floats chance_of_first(const FlatLights *lights, Words first, const Receivers *at,
                              Words below[2]) {
    Places nodes = places_in(lights->nodes, sizeof(LightNode), first);
    Floats a = importance_of(&nodes, 0, at, &below[0]),
           b = importance_of(&nodes, sizeof(LightNode), at, &below[1]);
    if (lights->facings) {
        a = maximum(a * emitting_cosine(lights, first, at->point), splat(1e-36F));
        b = maximum(b * emitting_cosine(lights, first + 1, at->point), splat(1e-36F));
    }
    return clamp(a / (a + b), splat(0x1p-14F), splat(1 - 0x1p-14F));
}

INLINE Choice choose_light(const FlatLights *lights, const Receivers *at, Sampler sampler,
                           uint32_t depth, Dimension dimension) {
    if (lights->count == 1) return (Choice){splat_word(0), splat(1)};
    Words next = splat_word(lights->nodes[0].below), spare = spare_digits(sampler, depth);
    Floats u = sample_1d(sampler, depth, dimension), chance = splat(1), left = splat(1);
    for (Mask inner; any(inner = (Ints)next < LIGHT_LEAF);) {
        Words below[2];
        Floats first = chance_of_first(lights, choose_words(inner, next, splat_word(1)), at, below);
        Mask takes_first = choose_with(first, &u);
        Floats taken = choose(inner, choose(takes_first, first, 1 - first), splat(1));
        next = choose_words(inner, choose_words(takes_first, below[0], below[1]), next);
        chance *= taken;
        /* Each fork uses up digits of u. Before they run out, a hash gives fresh ones. */
        Mask spent = (left *= taken) < 0x1p-10F;
        spare = mix(spare);
        u = choose(spent, uniform_of(spare), u);
        left = choose(spent, splat(1), left);
    }
    return (Choice){next - LIGHT_LEAF, chance};
}

/* The chance that choose_light ends in these leaves. */
INLINE Floats chance_of_leaf(const FlatLights *lights, Words node, const Receivers *at) {
    Floats chance = splat(1);
    for (Mask climbing; any(climbing = node != 0); node = gather_words(lights->parents, node)) {
        Words below[2], first = choose_words(climbing, (node - 1) | 1, splat_word(1));
        Floats of_first = chance_of_first(lights, first, at, below);
        chance *= choose(climbing, choose(node == first, of_first, 1 - of_first), splat(1));
    }
    return chance;
}
