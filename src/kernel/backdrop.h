/* The backdrop, which the camera sees in place of the sky. The fourth number of a path's slot says
 * how much of it the path brought, so that it can be told from light afterwards. */
#pragma once

#include "kernel/see_through.h"

INLINE Float4 plate_color(const FlatPlate *plate, uint32_t x, uint32_t y) {
    Float4 color;
    memcpy(&color, &plate->pixels[4 * ((size_t)y * plate->width + x)], sizeof color);
    return color;
}

/* Beyond the frame, the plate is mirrored once. */
INLINE uint32_t onto_plate(float place, uint32_t length) {
    float side = (float)length, folded = side - fabsf(side - fabsf(place));
    return folded > 0 ? (uint32_t)fminf(folded, side - 1) : 0;
}

/* What paths see of a plate, and how many times their own pixels' colours that is. */
typedef struct {
    Vecs colors, ratios;
} PlateView;

/* To rays that glass has bent, it is a wall far behind the world. */
INLINE PlateView view_photograph(const FlatView *view, const Batch *batch, Words slot,
                                 Vecs direction, Mask seeing, Mask bent) {
    const float black = 1e-3F;
    const FlatPlate *plate = &view->plate;
    Vecs place = any(bent) ? place_in_picture(&view->camera, direction) : direction;
    Words pixel = gather_words(batch->pixels, quotient(slot, batch->samples));
    PlateView seen = {0};
    for (uint32_t bits = bits_of(seeing); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        Float4 own = plate_color(plate, pixel[lane] & 0xFFFF, pixel[lane] >> 16), color = own;
        if (bent[lane])
            color = plate_color(plate, onto_plate(place.x[lane], plate->width),
                                onto_plate(place.y[lane], plate->height));
        Float4 ratio = (color + black) / (own + black);
        seen.colors.x[lane] = color[0];
        seen.colors.y[lane] = color[1];
        seen.colors.z[lane] = color[2];
        seen.ratios.x[lane] = ratio[0];
        seen.ratios.y[lane] = ratio[1];
        seen.ratios.z[lane] = ratio[2];
    }
    return seen;
}

/* For the vector of paths at `at`, which have hit nothing where they are `seeing`. */
INLINE PlateView view_plate(const FlatView *view, const Batch *batch, const Workspace *space,
                            uint32_t at, Mask seeing, uint32_t depth) {
    const FlatPlate *plate = &view->plate;
    if (plate->width == 1 && plate->height == 1)
        return (PlateView){splat3(plate->pixels), grey(splat(1))};
    Words slot = (Words)seeing & load_words(&space->paths.slot[at]);
    Vecs direction = load3(space->paths.rays.direction, at);
    Mask bent = {0};
    if (depth > 0 && view->camera.projection != PROJECT_PARALLEL) {
        Vecs bend = sub(direction, gather3(space->line_of_sight, slot));
        bent = seeing & (dot(bend, bend) > 1e-10F);
    }
    return view_photograph(view, batch, slot, direction, seeing, bent);
}

/* For paths that have their hits. The share of each that sees it is left with no throughput, so the
 * sky adds nothing. A guide sees its colours as they are. */
APART void meet_backdrop(const FlatView *view, const Batch *batch, uint32_t depth,
                         Workspace *space) {
    PathQueue *queue = &space->paths;
    float radiance = view->pass == PASS_LIGHT ? view->plate.radiance : 1;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        Mask seeing = missed_at(&queue->rays, at);
        if (!any(seeing)) continue;
        Floats share = depth == 0 ? splat(1) : share_seen_through(space, at, seeing);
        seeing &= share > 0;
        Vecs throughput = load3(queue->throughput, at), passed = scale(throughput, share);
        store3(queue->throughput, at, choose3(seeing, sub(throughput, passed), throughput));
        PlateView seen = view_plate(view, batch, space, at, seeing, depth);
        Vecs light = scale(mul(passed, seen.colors), splat(radiance));
        Floats times = minimum(largest(mul(passed, seen.ratios)), splat(1e6F));
        for (uint32_t bits = bits_of(seeing & (sum_of(light) < 1e36F)); bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            space->light[queue->slot[at + lane]] +=
                (Float4){light.x[lane], light.y[lane], light.z[lane], times[lane]};
        }
    }
}

INLINE bool may_see_backdrop(const FlatWorld *world, const FlatView *view, uint32_t depth) {
    return view->plate.pixels && (depth == 0 || sees_through_glass(world, view));
}
