/* From a batch's pixels to paths, and from the paths' light back to the pixels. Each path has a
 * slot for its light, which stays in place while the path moves in the queue. */
#pragma once

#include "kernel/camera.h"
#include "kernel/media/camera_media.h"
#include "kernel/photons/partition.h"

/* Slots run through the samples of one pixel, then of the next. */
static void start_paths(const FlatWorld *world, const FlatView *view, const Batch *batch,
                        bool has_history, Workspace *space) {
    uint32_t count = batch->pixel_count * batch->samples;
    bool samples_lights = world->lights.count || view->sky.table.rows || view->sky.pixels;
    open_paths(&space->paths, batch->tables, samples_lights,
               has_history || tells_reflections_apart(world));
    for (uint32_t at = 0; at < count; at += LANES) {
        Paths paths = new_paths(batch->tables);
        paths.slot = lane_numbers() + at;
        paths.sight = splat_word(SIGHT_CAMERA);
        Words number = quotient(paths.slot, batch->samples),
              pixel = gather_words(batch->pixels, number);
        Sampler sampler = sampler_start(batch->tables, pixel, paths.slot - number * batch->samples);
        if (batch->has_repeats) sampler.pixel_key ^= mix(number + 1);
        paths.pixel_key = sampler.pixel_key;
        paths.sample = sampler.sample;
        paths.rays = camera_rays(view, to_floats(pixel & 0xFFFF), to_floats(pixel >> 16), sampler);
        if (world->moves) paths.time = sample_1d(sampler, 0, DIM_TIME);
        if (has_dispersion(world)) paths.spectrum = sample_1d(sampler, 0, DIM_SPECTRUM);
        store_paths(world, &space->paths, at, &paths, ALL_LANES);
    }
    space->paths.rays.count = count;
    memset(space->light, 0, count * sizeof *space->light);
    if (has_media(world)) start_in_media(world, view, batch->samples, space);
}

INLINE float greatest_channel(Float4 light) { return fmaxf(light[0], fmaxf(light[1], light[2])); }

/* For camera rays. One that meets something covers its share of the pixel, which is the fourth
 * number of its slot. One that does not covers what a catcher's shadow took from it, and is left
 * with no throughput, so the sky adds nothing. Glow hides nothing, but a picture has no colour
 * without alpha, so it covers the least that can hold its light. */
APART void note_coverage(const FlatWorld *world, Workspace *space) {
    PathQueue *queue = &space->paths;
    for (uint32_t at = 0; at < queue->rays.count; at++) {
        float clear = 0;
        for (int i = 0; i < 3 && queue->rays.shape[at] == NO_SHAPE; i++) {
            clear += queue->throughput[i][at];
            queue->throughput[i][at] = 0;
        }
        Float4 *light = &space->light[queue->slot[at]];
        if (has_glow(world) || world->traits & TRAIT_REFLECTING_CATCHER)
            clear *= 1 - fminf(greatest_channel(*light), 1);
        (*light)[3] = 1 - clear / 3;
    }
}

/* For `clamp`. It notes the light so far of the paths that have just had their first rough bounce.
 */
APART void note_unclamped(Workspace *space, bool is_first) {
    const PathQueue *queue = &space->paths;
    if (is_first) memset(space->is_clamped, 0, sizeof space->is_clamped);
    for (uint32_t at = 0; at < queue->rays.count; at++) {
        uint32_t slot = queue->slot[at];
        if (queue->history[at] == HISTORY_SHARP || space->is_clamped[slot]) continue;
        space->is_clamped[slot] = true;
        space->unclamped[slot] = space->light[slot];
    }
}

/* It keeps the hue of what it cuts. */
APART void clamp_light(Workspace *space, uint32_t count, float most) {
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!space->is_clamped[slot]) continue;
        Float4 later = space->light[slot] - space->unclamped[slot];
        float greatest = greatest_channel(later);
        if (greatest > most)
            space->light[slot] = space->unclamped[slot] + later * (most / greatest);
    }
}

/* In sample order, so the rounding is the same however the paths were shuffled. */
static void sum_samples(const Batch *batch, const Float4 *light, Float4 *sums) {
    for (uint32_t pixel = 0; pixel < batch->pixel_count; pixel++) {
        Float4 sum = {0};
        for (uint32_t sample = 0; sample < batch->samples; sample++) sum += *light++;
        sums[pixel] = sum;
    }
}
