/* Formulas as textures and skies, in pictures. */
#include "core_suite.h"

typedef RtTerm Channel(RtGraph *graph, int channel);

static RtFormula *formula_by(Channel *make) {
    RtGraph *graph = rt_graph_new(&unexpected);
    RtTerm color[3] = {make(graph, 0), make(graph, 1), make(graph, 2)};
    RtFormula *formula = rt_formula(graph, color, 3, &unexpected);
    ck_assert_msg(formula, "%s", unexpected.message);
    rt_graph_free(graph);
    return formula;
}

static RtPaint paint_by(Channel *make) {
    RtFormula *formula = formula_by(make);
    RtPaint paint = {.texture = rt_formula_texture(formula, &unexpected)};
    rt_formula_release(formula);
    return paint;
}

static RtMaterial *light_by(Channel *make) {
    RtPaint paint = paint_by(make);
    RtMaterial *light = rt_light(paint, &unexpected);
    rt_texture_release(paint.texture);
    return light;
}

static RtSky *sky_by(Channel *make) {
    RtFormula *formula = formula_by(make);
    RtSky *sky = rt_sky_formula(formula, &unexpected);
    rt_formula_release(formula);
    return sky;
}

static RtTerm plus_two(RtGraph *graph, int input) {
    return rt_apply(graph, RT_OP_ADD, rt_input(graph, (RtInput)input), rt_constant(graph, 2), 0);
}

static RtTerm point_plus_two(RtGraph *graph, int channel) {
    return plus_two(graph, RT_INPUT_X + channel);
}
static RtTerm normal_plus_two(RtGraph *graph, int channel) {
    return plus_two(graph, RT_INPUT_NX + channel);
}
static RtTerm uv_plus_two(RtGraph *graph, int channel) {
    return plus_two(graph, RT_INPUT_U + channel % 2);
}

/* NaN, a negative number and infinity. */
static RtTerm nonsense(RtGraph *graph, int channel) {
    RtTerm positive = point_plus_two(graph, 0),
           negative = rt_apply(graph, RT_OP_NEGATE, positive, 0, 0);
    if (channel == 1) return negative;
    return channel ? rt_apply(graph, RT_OP_DIVIDE, positive, 0, 0)
                   : rt_apply(graph, RT_OP_SQRT, negative, 0, 0);
}

/* Takes over the shape, and gives the colour along the ray from `from` to the origin. */
static RtVec3 seen_from(RtVec3 from, RtShape *shape, RtSky *sky, int samples) {
    Stage stage = stage_new(1, samples);
    stage.frame.antialias = false;
    stage.frame.camera.lookfrom = from;
    stage.frame.camera.lookat = rt_splat(0);
    stage.frame.background = sky;
    if (shape) stage.shapes[stage.count++] = shape;
    return stage_mean(&stage);
}

static void check_near(RtVec3 got, RtVec3 expected, double allowed) {
    ck_assert_msg(difference(got, expected) <= allowed, "(%g, %g, %g) is not (%g, %g, %g)", got.x,
                  got.y, got.z, expected.x, expected.y, expected.z);
}

static RtShape *mirrored_and_stretched(RtShape *shape) {
    RtShape *scaled = rt_shape_scale(shape, rt_vec3(-2, 1, 1), &unexpected);
    rt_shape_release(shape);
    return scaled;
}

/* The ray meets the sphere at its own (-0.6, 0, 0.8). */
START_TEST(a_formula_gets_the_shape_s_own_coordinates) {
    Channel *const channels[] = {point_plus_two, normal_plus_two, uv_plus_two};
    double u = atan2(0.8, 0.6) / (2 * M_PI);
    const RtVec3 expected[] = {{1.4, 2, 2.8}, {1.4, 2, 2.8}, {2 + u, 2.5, 2 + u}};
    RtMaterial *light = light_by(channels[_i]);
    RtShape *ball = mirrored_and_stretched(rt_sphere(rt_splat(0), 1, light, &unexpected));
    rt_material_release(light);
    check_near(seen_from(rt_vec3(6, 0, 4), ball, NULL, 70), expected[_i], 1e-5);
}
END_TEST

START_TEST(the_normal_is_outward_from_either_side_and_smooth_where_the_mesh_is) {
    const RtVec3 vertices[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
                 normals[] = {{0.6, 0, 0.8}, {0.6, 0, 0.8}, {0.6, 0, 0.8}};
    bool smooth = _i & 1, mirrored = _i & 2, behind = _i & 4;
    RtMesh data = {3,
                   1,
                   vertices,
                   smooth ? normals : NULL,
                   .face_sizes = (uint32_t[]){3},
                   .corners = (uint32_t[]){0, 1, 2}};
    RtMaterial *light = light_by(normal_plus_two);
    RtShape *mesh = rt_mesh(&data, light, &unexpected);
    rt_material_release(light);
    RtVec3 got = seen_from(rt_vec3(0, 0, behind ? -3 : 3),
                           mirrored ? mirrored_and_stretched(mesh) : mesh, NULL, 1);
    check_near(got, smooth ? rt_vec3(2.6, 2, 2.8) : rt_vec3(2, 2, 3), 1e-5);
}
END_TEST

/* Each ball is a pixel, and a block of hits has all three textures and some sky. */
START_TEST(neighbours_in_a_block_keep_their_own_textures) {
    Channel *const channels[] = {point_plus_two, normal_plus_two};
    Stage stage = stage_new(9, 3);
    stage.frame.antialias = false;
    stage.frame.camera.view = RT_VIEW_ORTHO;
    stage.frame.camera.span = 9;
    stage.frame.background = sky_by(point_plus_two);
    RtMaterial *lights[] = {light_by(channels[0]), light_by(channels[1]),
                            rt_light(rt_amount(7), &unexpected)};
    RtVec3 expected[81];
    uint64_t random = 5;
    for (int i = 0; i < 81; i++) {
        int kind = (int)(4 * uniform(&random)), row = i / 9;
        RtVec3 center = rt_vec3(i % 9 - 4, 4 - row, -1.25);
        const RtVec3 colors[] = {
            {fmax(center.x + 2, 0), fmax(center.y + 2, 0), 1}, {2, 2, 3}, {7, 7, 7}, {2, 2, 1}};
        expected[i] = colors[kind];
        if (kind < 3)
            stage.shapes[stage.count++] = rt_sphere(center, 0.25, lights[kind], &unexpected);
    }
    RtImage *image = stage_render(&stage);
    for (int i = 0; i < 81; i++) check_near(pixel_color(image, i), expected[i], 1e-4);
    for (int i = 0; i < 3; i++) rt_material_release(lights[i]);
    rt_image_release(image);
}
END_TEST

/* Radiance of 2 + d over a hemisphere has the cosine-weighted mean 2 + 2n / 3. Case 1 has it come
 * from a light, which is aimed at, and not from the sky. */
START_TEST(a_formula_lights_a_diffuse_ball) {
    Stage stage = stage_new(1, 1 << 14);
    stage.frame.antialias = false;
    stage.frame.camera.lookfrom = rt_vec3(0.6, 0.8, 0);
    stage.frame.camera.lookat = rt_splat(0);
    stage_sphere(&stage, rt_splat(0), 0.01, rt_lambertian(rt_amount(0.5), &unexpected));
    if (_i)
        stage_sphere(&stage, rt_splat(0), 100, light_by(normal_plus_two));
    else
        stage.frame.background = sky_by(point_plus_two);
    check_near(stage_mean(&stage), rt_vec3(1.2, 1 + 0.8 / 3, 1), 0.01);
}
END_TEST

START_TEST(nonsense_becomes_harmless) {
    RtVec3 from = {0, 0, 3};
    check_near(seen_from(from, NULL, sky_by(nonsense), 1), rt_vec3(0, 0, 1e20), 1e14);
    RtPaint paint = paint_by(nonsense);
    RtMaterial *mirror = rt_metal(paint, paint, &unexpected), *light = rt_light(paint, &unexpected);
    check_near(seen_from(from, rt_sphere(rt_splat(0), 1, light, &unexpected), NULL, 1),
               rt_vec3(0, 0, 1e20), 1e14);
    check_near(seen_from(from, rt_sphere(rt_splat(0), 1, mirror, &unexpected),
                         rt_sky_plain(rt_splat(1), &unexpected), 16),
               rt_vec3(0, 0, 1), 1e-6);
    rt_material_release(mirror);
    rt_material_release(light);
    rt_texture_release(paint.texture);
}
END_TEST

START_TEST(a_sky_s_formula_is_in_the_fingerprint) {
    Channel *const channels[] = {point_plus_two, point_plus_two, nonsense};
    RtFingerprint prints[3];
    for (int i = 0; i < 3; i++) {
        RtFrame frame = rt_frame_default();
        frame.background = sky_by(channels[i]);
        prints[i] = rt_frame_fingerprint(&frame);
        rt_sky_release(frame.background);
    }
    ck_assert_ptr_null(rt_fingerprint_change(&prints[0], &prints[1]));
    ck_assert_ptr_nonnull(rt_fingerprint_change(&prints[0], &prints[2]));
}
END_TEST

void add_formula_paint_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_formula_gets_the_shape_s_own_coordinates, 0, 3);
    tcase_add_loop_test(tests, the_normal_is_outward_from_either_side_and_smooth_where_the_mesh_is,
                        0, 8);
    tcase_add_test(tests, neighbours_in_a_block_keep_their_own_textures);
    tcase_add_loop_test(tests, a_formula_lights_a_diffuse_ball, 0, 2);
    tcase_add_test(tests, nonsense_becomes_harmless);
    tcase_add_test(tests, a_sky_s_formula_is_in_the_fingerprint);
}
