/* Fog whose density is a colour.
 *
 * A search goes through it as through grey fog, by the density of one leading channel, and notes by
 * how much each channel's optical depth exceeds that one's. The thinnest leads a shadow ray. A path
 * draws its leader, and is then weighed against all three ways of having got there: the spectral
 * MIS of Miller, Georgiev and Jarosz, "A Null-Scattering Path Integral Formulation of Light
 * Transport". The draw goes by the path's throughput, whose sum therefore never changes, however
 * many bounces it takes. */
#pragma once

#include "kernel/traversal/stream.h"
#include "kernel/warp.h"

INLINE Floats least_of(Vecs a) { return minimum(a.x, minimum(a.y, a.z)); }

INLINE Floats leading(Goal goal, Vecs density, Words channel) {
    if (goal != FIND_FOG_HIT && goal != FIND_FOG_ODDS) return least_of(density);
    return choose(channel == 0, density.x, choose(channel == 1, density.y, density.z));
}

/* For fog without a tape. */
INLINE Vecs even_density(const FlatFog *fog) {
    return scale(splat3(fog->hue), splat(fog->density));
}

INLINE void add_excess(FogColors *colors, size_t ray, Vecs excess, int lane) {
    for (size_t i = 0; i < 3; i++) colors->excess[i][ray] += component(excess, i)[lane];
}

INLINE void clear_excess(FogColors *colors, uint32_t count) {
    for (size_t i = 0; i < 3; i++) memset(colors->excess[i], 0, count * sizeof(float));
}

INLINE Vecs depths_for(Vecs share) {
    Floats least = splat(1e-30F);
    return (Vecs){-logarithm(maximum(share.x, least)), -logarithm(maximum(share.y, least)),
                  -logarithm(maximum(share.z, least))};
}

INLINE Vecs shares_for(Vecs depth) {
    return (Vecs){exponential(-depth.x), exponential(-depth.y), exponential(-depth.z)};
}

/* For the vector of paths at `at`. It stretches `u` for its next use. */
INLINE void draw_channels(FogColors *colors, uint32_t at, Vecs throughput, Floats *u) {
    Vecs chances = choose3(sum_of(throughput) > 1e-30F, scale(throughput, 1 / sum_of(throughput)),
                           grey(splat(1.0F / 3)));
    Mask red = choose_with(chances.x / sum_of(chances), u);
    Floats rest = *u;
    Mask green = choose_with(chances.y / (chances.y + chances.z), &rest);
    *u = choose(red, *u, rest);
    store3(colors->chances, at, chances);
    store_words(&colors->channel[at], (Words)~red & (2 + (Words)green));
}

/* Each channel's pdf for a path's way, over that of the draw among them. `density` is that of what
 * stopped it, up to a factor. */
INLINE Vecs weights_of_channels(const FogColors *colors, uint32_t at, Vecs density) {
    Vecs chances = load3(colors->chances, at),
         excess = add(load3(colors->excess, at), depths_for(density));
    excess = (Vecs){choose(chances.x > 0, excess.x, splat(INFINITY)),
                    choose(chances.y > 0, excess.y, splat(INFINITY)),
                    choose(chances.z > 0, excess.z, splat(INFINITY))};
    Vecs odds = shares_for(sub(excess, grey(least_of(excess))));
    return scale(odds, 1 / dot(odds, chances));
}
