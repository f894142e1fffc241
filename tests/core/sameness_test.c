/* What must not change the picture. */
#include "core_suite.h"
#include <string.h>

enum { SIDE = 43, AREA = SIDE * SIDE };

static RtVec3 placed(RtVec3 point, double scale, double shift) {
    return rt_add(rt_scale(point, scale), rt_splat(shift));
}

static RtMaterial *material_for(int i, RtVec3 albedo) {
    if (i % 3 == 0) return rt_lambertian(rt_color(albedo), &unexpected);
    return i % 3 == 1 ? rt_metal(rt_color(albedo), rt_amount(0.2), &unexpected)
                      : rt_dielectric(rt_amount(1.5), rt_color(rt_splat(1)), &unexpected);
}

/* A small cover: balls of each material that rest on a large ground, out of focus. */
static Stage little_cover(double scale, double shift) {
    Stage stage = stage_new(SIDE, 100);
    stage.frame.camera.lookfrom = placed(rt_vec3(6, 2, 3), scale, shift);
    stage.frame.camera.lookat = placed(rt_splat(0), scale, shift);
    stage.frame.camera.span = 30;
    stage.frame.camera.defocus_angle = 1;
    stage_sphere(&stage, placed(rt_vec3(0, -1000, 0), scale, shift), 1000 * scale,
                 material_for(0, rt_splat(0.5)));
    uint64_t random = 5;
    for (int i = 0; i < 49; i++) {
        int row = i / 7;
        RtVec3 center = {i % 7 - 3.5 + 0.4 * uniform(&random), 0.3, row - 3};
        stage_sphere(&stage, placed(center, scale, shift), 0.3 * scale,
                     material_for(i, rt_abs(uniform_in_cube(&random, 1))));
    }
    return stage;
}

static bool same_bytes(RtImage *a, RtImage *b) {
    return memcmp((char *)rt_image_pixels(a), (char *)rt_image_pixels(b), AREA * sizeof(RtPixel)) ==
           0;
}

static double mean_difference(RtImage *a, RtImage *b) {
    double sum = 0;
    for (int i = 0; i < AREA; i++) sum += difference(pixel_color(a, i), pixel_color(b, i));
    rt_image_release(a);
    rt_image_release(b);
    return sum / AREA;
}

START_TEST(threads_and_slices_do_not_change_a_byte) {
    Stage first = little_cover(1, 0), second = little_cover(1, 0);
    RtImage *alone = stage_render_with(&first, 1, INFINITY);
    RtImage *shared = stage_render_with(&second, _i % 2 ? 7 : 2, _i < 2 ? INFINITY : 0);
    ck_assert(same_bytes(alone, shared));
    rt_image_release(alone);
    rt_image_release(shared);
}
END_TEST

/* With the same random numbers, only the rare path that a rounding sends another way differs. The
 * bound is a tenth of what another seed does, which the next test shows. */
START_TEST(size_and_place_do_not_change_the_picture) {
    static const double cases[][2] = {{1e-4, 0},   {1e5, 0},   {1, 1e6},
                                      {1e-4, 1e6}, {1e-30, 0}, {1e30, 0}};
    Stage usual = little_cover(1, 0), other = little_cover(cases[_i][0], cases[_i][1]);
    ck_assert_double_lt(mean_difference(stage_render(&usual), stage_render(&other)), 5e-4);
}
END_TEST

START_TEST(the_seed_changes_the_noise) {
    Stage usual = little_cover(1, 0), other = little_cover(1, 0);
    other.frame.seed = _i ? INT64_C(1) << 32 : 1;
    double noise = mean_difference(stage_render(&usual), stage_render(&other));
    ck_assert_double_gt(noise, 5e-3);
    ck_assert_double_lt(noise, 5e-2);
}
END_TEST

static RtImage *hollow_glass(double inner_radius, double inner_ior) {
    Stage stage = little_cover(1, 0);
    stage_sphere(&stage, rt_vec3(2, 1.5, 1), 0.8,
                 rt_dielectric(rt_amount(1.5), rt_color(rt_splat(1)), &unexpected));
    stage_sphere(&stage, rt_vec3(2, 1.5, 1), inner_radius,
                 rt_dielectric(rt_amount(inner_ior), rt_color(rt_splat(1)), &unexpected));
    return stage_render(&stage);
}

START_TEST(a_negative_radius_is_a_bubble) {
    ck_assert_double_lt(mean_difference(hollow_glass(-0.7, 1.5), hollow_glass(0.7, 1 / 1.5)), 5e-4);
    ck_assert_double_gt(mean_difference(hollow_glass(-0.7, 1.5), hollow_glass(0.7, 1.5)), 5e-3);
}
END_TEST

static RtImage *principled_ball(const RtPrincipled *fields) {
    Stage stage = little_cover(1, 0);
    stage.frame.samples = 4;
    stage_sphere(&stage, rt_vec3(2, 1, 1), 0.8, rt_principled(fields, &unexpected));
    return stage_render(&stage);
}

START_TEST(a_principled_struct_needs_only_the_members_of_the_first_release) {
    RtPrincipled usual = rt_principled_default();
    RtPrincipled old = {.color = usual.color,
                        .roughness = usual.roughness,
                        .ior = usual.ior,
                        .coat_roughness = usual.coat_roughness,
                        .alpha = usual.alpha};
    ck_assert_double_eq(mean_difference(principled_ball(&old), principled_ball(&usual)), 0);
    usual.specular = rt_amount(0);
    ck_assert_double_gt(mean_difference(principled_ball(&old), principled_ball(&usual)), 0);
}
END_TEST

void add_sameness_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_and_slices_do_not_change_a_byte, 0, 4);
    tcase_add_loop_test(tests, size_and_place_do_not_change_the_picture, 0, 6);
    tcase_add_loop_test(tests, the_seed_changes_the_noise, 0, 2);
    tcase_add_test(tests, a_negative_radius_is_a_bubble);
    tcase_add_test(tests, a_principled_struct_needs_only_the_members_of_the_first_release);
}
