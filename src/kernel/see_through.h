/* Clear glass in a transparent picture. A path that has met nothing else, and leaves toward what
 * will be put behind the picture, takes alpha from its pixel in place of bringing the sky's light.
 * One alpha can only pass all colours alike, so the rest of a tint needs a guess of what is behind:
 * the backdrop's mean colour if there is one, and else the sky. In an opaque picture, a backdrop is
 * seen through glass by the same paths. */
#pragma once

#include "kernel/batch.h"
#include "kernel/materials/dispersion.h"

/* The cosines of the bends between which a ray comes to see the surroundings instead. Without
 * those, a lens would have no rim and a gem no facets. */
#define LEAST_BEND 0.85F
#define MOST_BEND 0.5F

INLINE bool sees_through_glass(const FlatWorld *world, const FlatView *view) {
    return (view->transparent || view->plate.shows_in_glass) && world->traits & TRAIT_TRANSMISSIVE;
}

/* For paths that have just been started. */
APART void open_see_through(Workspace *space) {
    const RayQueue *rays = &space->paths.rays;
    for (size_t i = 0; i < 3; i++)
        memcpy(space->line_of_sight[i], rays->direction[i], rays->count * sizeof(float));
    memset(space->cleared, 0, rays->count * sizeof(float));
}

/* For the `live` paths, which have been scattered. `are_sharp` says which of them stay an image. */
APART void note_obstructions(Workspace *space, Words slot, const Shading *hit, Mask live,
                             Mask are_sharp) {
    for (uint32_t bits = bits_of(live); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        const FlatMaterial *material = hit->records.at[lane];
        if (are_sharp[lane] && material->traits & TRAIT_TRANSMISSIVE) continue;
        for (size_t i = 0; i < 3; i++) space->line_of_sight[i][slot[lane]] = 0;
    }
}

/* For the vector of paths at `at`, where they have `missed`: the share that sees what is behind. */
INLINE Floats share_seen_through(const Workspace *space, uint32_t at, Mask missed) {
    Words slot = (Words)missed & load_words(&space->paths.slot[at]);
    Floats cosine =
        dot(gather3(space->line_of_sight, slot), load3(space->paths.rays.direction, at));
    return smooth_step(
        clamp((cosine - MOST_BEND) * (1 / (LEAST_BEND - MOST_BEND)), splat(0), splat(1)));
}

/* The most of a colour that a throughput holds. */
INLINE Floats most_of_color(Vecs color, Vecs throughput) {
    Floats least = splat(INFINITY);
    for (size_t i = 0; i < 3; i++)
        least = choose(component(color, i) > 1e-3F,
                       minimum(component(throughput, i) / component(color, i), least), least);
    return least;
}

/* For paths that have their hits. Under dispersion, a path's white is its place in the spectrum. */
APART void clear_missed_paths(const FlatWorld *world, const FlatView *view, Workspace *space) {
    PathQueue *queue = &space->paths;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Mask missed = missed_at(&queue->rays, at);
        if (!any(missed)) continue;
        Paths paths = load_paths(world, queue, at);
        Floats behind = share_seen_through(space, at, missed);
        Vecs white = saturating_tint(paths.spectrum, splat(0), paths.saturation);
        Floats cleared = behind * most_of_color(white, paths.throughput);
        Mask clears = missed & (cleared > 0) & (cleared < INFINITY);
        Vecs rest = clamp_color(add_scaled(paths.throughput, -cleared, white), splat(INFINITY));
        rest = choose3(clears, rest, paths.throughput);
        if (view->plate.shows_in_glass) {
            Vecs to_sky = scale(paths.throughput, 1 - behind),
                 tint = clamp_color(sub(rest, to_sky), splat(INFINITY));
            add_light(space, paths.slot, missed, mul(tint, splat3(view->backdrop.middle)));
            rest = choose3(missed, to_sky, rest);
        }
        store3(queue->throughput, at, rest);
        for (uint32_t bits = bits_of(clears); bits; bits &= bits - 1)
            space->cleared[paths.slot[__builtin_ctz(bits)]] = cleared[__builtin_ctz(bits)];
    }
}

/* Glass keeps the least alpha that can hold its highlights, which a file would otherwise clip. */
APART void clear_pixels(const Batch *batch, const float *cleared, Float4 *sums) {
    for (uint32_t pixel = 0; pixel < batch->pixel_count; pixel++) {
        float sum = 0, covered = sums[pixel][3];
        for (uint32_t sample = 0; sample < batch->samples; sample++) sum += *cleared++;
        sums[pixel][3] = fmaxf(covered - sum, fminf(greatest_channel(sums[pixel]), covered));
    }
}
