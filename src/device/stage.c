#include "device/stage.h"
#include "device/sobol.h"
#include "math/sequence.h"

void stage_spread_pixels(const Stage *stage, uint32_t pixels, uint32_t samples, uint32_t seed,
                         SampleTables *tables, Batch *batch) {
    batch->tables = tables;
    batch->has_repeats = false;
    batch->samples = samples;
    batch->pixel_count = pixels;
    sobol_fill(tables, seed, 0, (int)batch->samples);
    for (uint32_t i = 0; i < batch->pixel_count; i++)
        batch->pixels[i] =
            (uint32_t)(stage->height * kronecker(PLASTIC_STEP_1, i, seed)) << 16 |
            (uint32_t)(stage->width * kronecker(PLASTIC_STEP_2, i, seed * GOLDEN_STEP));
}

void stage_spread_batch(const Stage *stage, uint32_t paths, uint32_t seed, SampleTables *tables,
                        Batch *batch) {
    uint32_t samples = 1;
    while (samples < MAX_ROUND_SAMPLES && (double)stage->width * stage->height * samples < paths)
        samples *= 2;
    stage_spread_pixels(stage, paths / samples, samples, seed, tables, batch);
}

/* A frame that is noisy enough to learn from takes about so many samples to get down to its
 * `noise`. */
double planned_paths_in_any_time(const RtFrame *frame) {
    return (double)frame->width * frame->height *
           (frame->noise > 0 ? fmin(frame->samples, 2 / frame->noise) : frame->samples);
}

double planned_paths(const RtFrame *frame) {
    enum { PATHS_A_SECOND = 2000000 };
    return fmin(planned_paths_in_any_time(frame),
                frame->time > 0 ? frame->time * PATHS_A_SECOND : HUGE_VAL);
}
