/* Pictures whose values follow from physics. */
#include "core_suite.h"

static const RtVec3 WHITE = {1, 1, 1}, BLACK = {0, 0, 0}, ORIGIN = {0, 0, 0};

/* One ray's worth of picture, under a sky that runs from `bottom` to white. */
static Stage probe(RtVec3 lookfrom, RtVec3 lookat, RtVec3 bottom) {
    Stage stage = stage_new(1, 1 << 16);
    stage.frame.antialias = false;
    stage.frame.camera.lookfrom = lookfrom;
    stage.frame.camera.lookat = lookat;
    stage.frame.background = rt_sky_gradient(bottom, WHITE, &unexpected);
    return stage;
}

static RtMaterial *lossless(int kind) {
    switch (kind % 5) {
    case 0: return rt_lambertian(rt_color(WHITE), &unexpected);
    case 1: return rt_hemisphere(rt_color(WHITE), &unexpected);
    case 2: return rt_metal(rt_color(WHITE), rt_amount(0), &unexpected);
    case 3: return rt_dielectric(rt_amount(1.5), rt_color(WHITE), &unexpected);
    default: return rt_dielectric(rt_amount(1 / 1.33), rt_color(WHITE), &unexpected);
    }
}

/* What absorbs nothing cannot be seen under an even sky. Case 5 mixes the materials. */
START_TEST(a_white_furnace_stays_white) {
    Stage stage = stage_new(24, 64);
    stage.frame.background = rt_sky_plain(WHITE, &unexpected);
    stage.frame.max_depth = RT_MAX_DEPTH;
    for (int i = 0; i < 25; i++) {
        int row = i / 5;
        stage_sphere(&stage, rt_vec3(i % 5 - 2, row - 2, -3), 0.48, lossless(_i < 5 ? _i : i));
    }
    stage_sphere(&stage, rt_vec3(0, 0, -1004), 1000, lossless(0));
    RtImage *image = stage_render(&stage);
    for (int i = 0; i < 24 * 24; i++)
        ck_assert_double_lt(difference(pixel_color(image, i), WHITE), 1e-5);
    rt_image_release(image);
}
END_TEST

/* Over a hemisphere the mean cosine is 2/3 for Lambert's law, and 1/2 for uniform scattering. */
START_TEST(a_diffuse_ball_averages_the_sky_above_it) {
    RtVec3 normal = {0.6, 0.8, 0}, albedo = {0.9, 0.5, 0.1};
    Stage stage = probe(rt_scale(normal, 5), ORIGIN, BLACK);
    stage_sphere(&stage, ORIGIN, 1,
                 _i ? rt_hemisphere(rt_color(albedo), &unexpected)
                    : rt_lambertian(rt_color(albedo), &unexpected));
    double sky = 0.5 + 0.5 * normal.y * (_i ? 1.0 / 2 : 2.0 / 3);
    ck_assert_double_lt(difference(stage_mean(&stage), rt_scale(albedo, sky)), 2e-4);
}
END_TEST

/* A sphere overhead hides (radius / height)^2 of the light, on a ground of any size. */
START_TEST(a_black_ball_shades_the_ground_by_its_form_factor) {
    double ground = pow(1000, _i + 1);
    Stage stage = probe(rt_vec3(4, 0.5, 3), ORIGIN, WHITE);
    stage_sphere(&stage, rt_vec3(0, -ground, 0), ground,
                 rt_lambertian(rt_color(WHITE), &unexpected));
    stage_sphere(&stage, rt_vec3(0, 2, 0), 1, rt_lambertian(rt_color(BLACK), &unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(0.75)), 5e-4);
}
END_TEST

START_TEST(roulette_keeps_the_mean_of_dark_paths) {
    RtVec3 albedo = {0.01, 0.02, 0.005};
    Stage stage = probe(rt_vec3(0, 0, 5), ORIGIN, WHITE);
    stage_sphere(&stage, ORIGIN, 1, rt_lambertian(rt_color(albedo), &unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), albedo), 1e-5);
}
END_TEST

/* Through the centre of a ball, with all the inner reflections, 2R / (1 + R) comes back. */
START_TEST(glass_sends_back_its_fresnel_share) {
    Stage stage = probe(rt_vec3(0, 5, 0), ORIGIN, BLACK);
    stage_sphere(&stage, ORIGIN, 1, rt_dielectric(rt_amount(1.5), rt_color(WHITE), &unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(2 * 0.04 / 1.04)), 2e-3);
}
END_TEST

START_TEST(tinted_glass_colours_what_passes_through_it_twice) {
    RtVec3 tint = {1, 0.5, 0};
    Stage stage = probe(rt_vec3(0, 0, 5), ORIGIN, WHITE);
    stage_sphere(&stage, ORIGIN, 1, rt_dielectric(rt_amount(1.5), rt_color(tint), &unexpected));
    RtVec3 expected = rt_add(rt_splat(0.04), rt_scale(rt_mul(tint, tint), 0.96));
    ck_assert_double_lt(difference(stage_mean(&stage), expected), 1e-3);
}
END_TEST

/* At 60 degrees to the normal, the fuzz sphere of radius 1 dips a quarter below the surface. */
START_TEST(fuzzy_metal_absorbs_what_goes_below_the_surface) {
    Stage stage = probe(rt_vec3(sqrt(3), 2, 0), rt_vec3(0, 1, 0), WHITE);
    stage_sphere(&stage, ORIGIN, 1, rt_metal(rt_color(WHITE), rt_amount(1), &unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(0.75)), 1e-3);
}
END_TEST

START_TEST(max_depth_counts_the_camera_ray) {
    Stage stage = probe(rt_vec3(0, 0, 5), ORIGIN, WHITE);
    stage.frame.max_depth = _i;
    stage_sphere(&stage, ORIGIN, 1, rt_metal(rt_color(rt_splat(0.5)), rt_amount(0), &unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(_i == 1 ? 0 : 0.5)), 1e-6);
}
END_TEST

START_TEST(the_normal_material_shows_the_side_that_faces_the_ray) {
    RtVec3 normal = {0.6, 0, -0.8};
    Stage stage = probe(rt_scale(normal, _i == 2 ? 0.5 : 5), ORIGIN, BLACK);
    stage_sphere(&stage, ORIGIN, _i == 1 ? -1 : 1, rt_normal_material(&unexpected));
    ck_assert_double_lt(difference(stage_mean(&stage), rt_vec3(0.8, 0.5, 0.1)), 1e-5);
}
END_TEST

/* A ball of angular radius a covers a disc of radius tan(a), wherever the lens is focused. */
START_TEST(a_ball_covers_its_share_of_the_picture) {
    Stage stage = stage_new(16, 1024);
    stage.frame.background = rt_sky_plain(WHITE, &unexpected);
    stage.frame.camera.span = 60;
    stage.frame.camera.defocus_angle = 2 * _i;
    stage.frame.camera.focus_dist = 2;
    stage_sphere(&stage, rt_vec3(0, 0, -4), 1, rt_lambertian(rt_color(BLACK), &unexpected));
    double covered = M_PI * pow(tan(asin(0.25)), 2) / pow(2 * tan(M_PI / 6), 2);
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(1 - covered)), 3e-4);
}
END_TEST

/* The rays of a pixel form a cone. Halfway to the focus, a ball blocks those within its angular
 * radius as seen from the focus: a disc of the lens. */
START_TEST(the_lens_spans_the_defocus_angle) {
    Stage stage = probe(ORIGIN, rt_vec3(0, 0, -10), WHITE);
    stage.frame.camera.defocus_angle = 20;
    stage_sphere(&stage, rt_vec3(0, 0, -5), 0.5, rt_lambertian(rt_color(BLACK), &unexpected));
    double blocked = pow(tan(asin(0.1)) / tan(M_PI / 18), 2);
    ck_assert_double_lt(difference(stage_mean(&stage), rt_splat(1 - blocked)), 2e-4);
}
END_TEST

void add_physics_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_white_furnace_stays_white, 0, 6);
    tcase_add_loop_test(tests, a_diffuse_ball_averages_the_sky_above_it, 0, 2);
    tcase_add_loop_test(tests, a_black_ball_shades_the_ground_by_its_form_factor, 0, 3);
    tcase_add_test(tests, roulette_keeps_the_mean_of_dark_paths);
    tcase_add_test(tests, glass_sends_back_its_fresnel_share);
    tcase_add_test(tests, tinted_glass_colours_what_passes_through_it_twice);
    tcase_add_test(tests, fuzzy_metal_absorbs_what_goes_below_the_surface);
    tcase_add_loop_test(tests, max_depth_counts_the_camera_ray, 1, 3);
    tcase_add_loop_test(tests, the_normal_material_shows_the_side_that_faces_the_ray, 0, 3);
    tcase_add_loop_test(tests, a_ball_covers_its_share_of_the_picture, 0, 2);
    tcase_add_test(tests, the_lens_spans_the_defocus_angle);
}
