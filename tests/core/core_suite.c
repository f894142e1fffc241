#include "core_suite.h"

RtError unexpected;

void add_tests(TCase *tests) {
    add_physics_tests(tests);
    add_sameness_tests(tests);
    add_format_tests(tests);
    add_load_tests(tests);
    add_formula_paint_tests(tests);
    add_sdf_tests(tests);
}

Stage stage_new(int side, int samples) {
    Stage stage = {.frame = rt_frame_default()};
    stage.frame.width = stage.frame.height = side;
    stage.frame.samples = samples;
    return stage;
}

void stage_sphere(Stage *stage, RtVec3 center, double radius, RtMaterial *material) {
    ck_assert_msg(material, "%s", unexpected.message);
    stage->shapes[stage->count++] = rt_sphere(center, radius, material, &unexpected);
    rt_material_release(material);
}

RtImage *stage_render_with(Stage *stage, int threads, double seconds) {
    stage->frame.world = rt_group(stage->shapes, stage->count, &unexpected);
    RtRenderer *renderer = rt_renderer_new(threads, &unexpected);
    ck_assert_msg(rt_renderer_start(renderer, &stage->frame, &unexpected), "%s",
                  unexpected.message);
    while (!rt_renderer_run(renderer, seconds)) continue;
    ck_assert_uint_eq(rt_renderer_counts(renderer).paths,
                      (uint64_t)stage->frame.width * stage->frame.height * stage->frame.samples);
    RtImage *image = rt_image_retain(rt_renderer_image(renderer));
    rt_renderer_free(renderer);
    for (size_t i = 0; i < stage->count; i++) rt_shape_release(stage->shapes[i]);
    rt_shape_release(stage->frame.world);
    rt_sky_release(stage->frame.background);
    return image;
}

RtVec3 stage_mean(Stage *stage) {
    RtImage *image = stage_render(stage);
    int area = rt_image_width(image) * rt_image_height(image);
    RtVec3 sum = {0};
    for (int i = 0; i < area; i++) sum = rt_add(sum, pixel_color(image, i));
    rt_image_release(image);
    return rt_scale(sum, 1.0 / area);
}
