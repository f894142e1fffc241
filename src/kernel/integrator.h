/* The path tracer. All the paths of a batch take each bounce together, and after each stage those
 * that go on are packed to the front of the queue, so the lanes stay full. */
#pragma once

#include "kernel/camera.h"
#include "kernel/material.h"
#include "kernel/sky.h"
#include "kernel/workspace.h"

/* Paths whose weight has fallen below this play roulette. Higher is faster, and noisier. */
#define ROULETTE_WEIGHT 0.125F

/* Exact for the small numbers of a batch, and vectors have no integer division. */
INLINE Words quotient(Words a, int b) { return to_words((to_floats(a) + 0.5F) / (float)b); }

/* Slots run through the samples of one pixel, then of the next. */
static void start_paths(const FlatView *view, const Batch *batch, Workspace *space) {
    uint32_t count = (uint32_t)(batch->width * batch->height * batch->samples);
    for (uint32_t at = 0; at < count; at += LANES) {
        Words slot = lane_numbers() + at;
        Words pixel = quotient(slot, batch->samples), row = quotient(pixel, batch->width);
        Words x = (uint32_t)batch->x + pixel - row * (uint32_t)batch->width;
        Words y = (uint32_t)batch->y + row;
        Words sample = (uint32_t)batch->first_sample + slot - pixel * (uint32_t)batch->samples;
        Sampler sampler = sampler_start(view->seed, x, y, sample);
        Rays rays = camera_rays(view, to_floats(x), to_floats(y), sampler);
        store_paths(&space->queue, at, &(Paths){rays, grey(splat(1)), slot, sampler},
                    (1U << LANES) - 1);
    }
    space->queue.count = count;
    memset(space->light, 0, count * sizeof *space->light);
}

/* Adds `radiance` that arrives along the chosen paths' rays. NaN, which would spoil a whole
 * pixel, counts as none. */
INLINE void collect(Workspace *space, const Paths *paths, Mask chosen, Vecs radiance) {
    Vecs light = mul(paths->weight, radiance);
    for (uint32_t bits = bits_of(chosen & (light.x + light.y + light.z > 0)); bits;
         bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        space->light[paths->slot[lane]] += (Float4){light.x[lane], light.y[lane], light.z[lane], 0};
    }
}

/* A path whose ray hit nothing ends in the sky. */
static void end_missed_paths(const FlatView *view, Workspace *space) {
    PathQueue *queue = &space->queue;
    uint32_t count = queue->count, kept = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        Paths paths = load_paths(queue, at);
        Hits hits = load_hits(queue, at);
        Mask live = lanes_in_use(at, count), missed = of_kind(hits.shape, SHAPE_NONE);
        collect(space, &paths, live & missed, sky_radiance(&view->sky, paths.rays.direction));
        store_hits(queue, kept, hits, bits_of(live & ~missed));
        kept = store_paths(queue, kept, &paths, bits_of(live & ~missed));
    }
    queue->count = kept;
}

/* Russian roulette: ends dim paths at random and brightens the survivors to match, which leaves
 * the mean as it was. Returns the survivors. */
INLINE Mask play_roulette(Paths *paths, Mask live, uint32_t depth) {
    Floats chance = minimum(largest(paths->weight) * (1 / ROULETTE_WEIGHT), splat(1));
    if (!any(live & (chance < 1))) return live;
    paths->weight = scale(paths->weight, 1 / chance);
    return live & (sample_line(paths->sampler, depth, FOR_ROULETTE) < chance);
}

/* Each path takes the light that its surface gives off, and goes on in a new direction. */
static void scatter_paths(const FlatWorld *world, uint32_t depth, Workspace *space) {
    PathQueue *queue = &space->queue;
    uint32_t count = queue->count, kept = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        Paths paths = load_paths(queue, at);
        Mask live = lanes_in_use(at, count);
        Surface surface = surface_at(world, live, paths.rays, load_hits(queue, at));
        Materials materials = materials_at(world, &surface);
        Mask emits = live & material_emits(&materials);
        if (any(emits)) collect(space, &paths, emits, material_emission(&surface));

        Square at_random = sample_square(paths.sampler, depth, FOR_SCATTER);
        Scattered next = material_sample(&materials, &surface, paths.rays.direction, at_random);
        paths.rays = leave_surface(&surface, next.direction);
        paths.weight = mul(paths.weight, next.weight);
        live = play_roulette(&paths, live, depth);
        kept = store_paths(queue, kept, &paths, bits_of(live));
    }
    queue->count = kept;
}

/* In sample order, so the rounding is the same however the paths were shuffled. */
static void sum_samples(const Batch *batch, const Float4 *light, Float4 *sums) {
    for (int pixel = 0; pixel < batch->width * batch->height; pixel++) {
        Float4 sum = {0};
        for (int sample = 0; sample < batch->samples; sample++) sum += *light++;
        sums[pixel] = sum;
    }
}

/* Gives the sum of each pixel's samples, in reading order, and returns the number of rays. */
static uint64_t trace_batch(const FlatWorld *world, const FlatView *view, const Batch *batch,
                            void *workspace, Float4 *sums) {
    Workspace *space = workspace;
    uint64_t rays = 0;
    start_paths(view, batch, space);
    for (uint32_t depth = 0; depth < view->max_depth && space->queue.count > 0; depth++) {
        rays += space->queue.count;
        find_hits(world, &space->flock, workspace_stacks(space, world), &space->queue);
        end_missed_paths(view, space);
        scatter_paths(world, depth, space);
    }
    sum_samples(batch, space->light, sums);
    return rays;
}
