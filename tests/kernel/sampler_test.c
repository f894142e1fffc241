/* How well the sampler's points are spread, and how independent they are. */
#include "device/sobol.h"
#include "kernel/sampler.h"
#include "kernel_suite.h"

static Square point_of(uint32_t pixel, uint32_t index, uint32_t depth, Dimension dimension) {
    static SampleTables tables;
    uint32_t first = index - index % MAX_ROUND_SAMPLES;
    if (tables.seed != 7 || tables.first_sample != first)
        sobol_fill(&tables, 7, (int)first, MAX_ROUND_SAMPLES);
    return sample_2d(sampler_start(&tables, splat_word(3 << 16 | pixel), splat_word(index - first)),
                     depth, dimension);
}

/* The property that defines a (0, m, 2)-net: any grid of 2^m cells has a point in each. */
START_TEST(the_first_samples_fill_every_grid) {
    int bits = _i, count = 1 << bits, crowded = 0;
    /* A sample table that is used again is stratified only within a round. */
    uint32_t depth =
        (uint32_t)(bits * 5 % (count <= MAX_ROUND_SAMPLES ? 2 * TABLE_DEPTHS : TABLE_DEPTHS));
    for (int across = 1; across <= count; across *= 2) {
        bool taken[4096] = {0};
        int down = count / across;
        for (int i = 0; i < count; i++) {
            Square at = point_of(11, (uint32_t)i, depth, DIM_BSDF);
            int cell = (int)((double)at.u[0] * across) * down + (int)((double)at.v[0] * down);
            crowded += taken[cell];
            taken[cell] = true;
        }
    }
    ck_assert_int_eq(crowded, 0);
}
END_TEST

/* Over many pixels, each of the 4^4 cells that two decisions can fall in is equally likely. */
START_TEST(decisions_are_independent) {
    enum { CELLS = 256, DRAWS = 100 * CELLS };
    int counts[CELLS] = {0};
    for (uint32_t pixel = 0; pixel < DRAWS; pixel++) {
        Square a = point_of(pixel, (uint32_t)_i, 0, DIM_PIXEL),
               b = point_of(pixel, (uint32_t)_i, (uint32_t)_i, DIM_BSDF);
        counts[(int)(4 * a.u[0]) + 4 * (int)(4 * a.v[0]) + 16 * (int)(4 * b.u[0]) +
               64 * (int)(4 * b.v[0])]++;
    }
    double chi_square = 0;
    for (int i = 0; i < CELLS; i++) chi_square += pow(counts[i] - 100, 2) / 100;
    ck_assert_double_lt(chi_square, CELLS + 4 * sqrt(2 * CELLS));
}
END_TEST

void add_sampler_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_first_samples_fill_every_grid, 1, 13);
    tcase_add_loop_test(tests, decisions_are_independent, 0, 4);
}
