/* The operations on vectors, against their plain forms. */
#include "kernel/lanes/elementary.h"
#include "kernel_suite.h"

START_TEST(pack_and_unpack_keep_the_chosen_lanes_in_order) {
    int wrong = 0;
    for (uint32_t bits = 0; bits < 1U << LANES; bits++) {
        Words packed = pack(lane_numbers() + 100, bits), unpacked = unpack(packed, bits);
        uint32_t count = 0;
        for (uint32_t lane = 0; lane < LANES; lane++)
            if (bits >> lane & 1)
                wrong += packed[count++] != lane + 100 || unpacked[lane] != lane + 100;
        wrong += count_bits(bits) != count;
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(gather4_transposes_rows) {
    Float4 table[64];
    for (int i = 0; i < 64; i++) table[i] = (Float4){0, 100, 200, 300} + (float)i;
    Words at = (lane_numbers() * 37 + 5) % 64;
    Places places = places_in(table, sizeof *table, at);
    Floats4 got = gather4(&places, 0);
    for (int lane = 0; lane < LANES; lane++) {
        Float4 row = table[at[lane]];
        ck_assert(got.x[lane] == row[0] && got.y[lane] == row[1] && got.z[lane] == row[2] &&
                  got.w[lane] == row[3]);
    }
}
END_TEST

START_TEST(on_circle_agrees_with_libm) {
    double worst = 0;
    for (int i = 0; i <= 4096; i++) {
        double turn = i / 4096.0, angle = 2 * M_PI * (turn - 0.5);
        RtVec3 got = in_lane(on_circle(splat(1), splat((float)turn), splat(0)), 0);
        worst = fmax(worst, rt_length(rt_sub(got, rt_vec3(cos(angle), sin(angle), 0))));
    }
    ck_assert_double_lt(worst, 4e-7);
}
END_TEST

START_TEST(the_other_functions_agree_with_libm) {
    uint64_t random = 1;
    double worst = 0;
    for (int i = 0; i < 20000; i++) {
        float x = (float)(40 * uniform(&random) - 20), y = (float)(40 * uniform(&random) - 20);
        worst = fmax(worst, fabs(turns_to(splat(x), splat(y))[0] -
                                 atan2((double)y, (double)x) / (2 * M_PI)));
        worst = fmax(worst, fabs(exponential(splat(x))[0] / exp((double)x) - 1) / (1 + fabsf(x)));
        worst =
            fmax(worst, fabs(logarithm(splat(expf(x)))[0] - log((double)expf(x))) / (1 + fabsf(x)));
        worst = fmax(worst, fabsf(round_down(splat(x))[0] - floorf(x)));
    }
    ck_assert_double_lt(worst, 3e-7);
}
END_TEST

void add_lanes_tests(TCase *tests) {
    tcase_add_test(tests, the_other_functions_agree_with_libm);
    tcase_add_test(tests, pack_and_unpack_keep_the_chosen_lanes_in_order);
    tcase_add_test(tests, gather4_transposes_rows);
    tcase_add_test(tests, on_circle_agrees_with_libm);
}
