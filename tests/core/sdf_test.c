/* Sdfs and fog that varies, on each instruction set. tests/scripts has their many cases. */
#include "core_suite.h"

static const RtVec3 CENTER = {0, 0, -3};

/* Three times the squared distance from CENTER, less 3: the unit ball, but not its distance. */
static RtFormula *ball_formula(void) {
    RtGraph *graph = rt_graph_new(&unexpected);
    RtTerm sum = rt_constant(graph, -1);
    for (int axis = 0; axis < 3; axis++) {
        RtTerm away = rt_apply(graph, RT_OP_SUBTRACT, rt_input(graph, (RtInput)axis),
                               rt_constant(graph, axis == 2 ? CENTER.z : 0), 0);
        sum = rt_apply(graph, RT_OP_ADD, sum, rt_apply(graph, RT_OP_MULTIPLY, away, away, 0), 0);
    }
    sum = rt_apply(graph, RT_OP_MULTIPLY, sum, rt_constant(graph, 3), 0);
    RtFormula *formula = rt_formula(graph, &sum, 1, &unexpected);
    rt_graph_free(graph);
    return formula;
}

static RtShape *ball(bool as_sdf, RtMaterial *material) {
    if (!as_sdf) return rt_sphere(CENTER, 1, material, &unexpected);
    RtFormula *formula = ball_formula();
    RtShape *shape = rt_sdf(formula, rt_sub(CENTER, rt_splat(1)), rt_add(CENTER, rt_splat(1)),
                            material, &unexpected);
    rt_formula_release(formula);
    return shape;
}

/* The cases are matte, glass, fog, and glass in an instance. */
static RtImage *picture_of_ball(bool as_sdf, int kind) {
    Stage stage = stage_new(32, 16);
    stage.frame.caustics = false; /* rounding would move all the photons, and with them the noise */
    RtMaterial *glass = rt_dielectric(rt_amount(1.5), rt_amount(1), &unexpected);
    RtShape *shape = ball(as_sdf, kind % 2 ? glass : NULL);
    stage.shapes[stage.count++] = kind == 2 ? rt_volume(shape, 1, rt_amount(0.8), 0, &unexpected)
                                  : kind == 3
                                      ? rt_shape_spin(shape, rt_vec3(0, 1, 0), 20, &unexpected)
                                      : rt_shape_retain(shape);
    stage.shapes[stage.count++] =
        rt_plane(rt_vec3(0, -1.5, 0), rt_vec3(0, 1, 0), NULL, &unexpected);
    stage.shapes[stage.count++] = rt_sun(rt_vec3(1, 2, 1), rt_splat(1), 1, &unexpected);
    rt_shape_release(shape);
    rt_material_release(glass);
    return stage_render(&stage);
}

START_TEST(an_sdf_ball_gives_the_picture_of_a_sphere) {
    RtImage *sdf = picture_of_ball(true, _i), *sphere = picture_of_ball(false, _i);
    double sum = 0;
    for (int i = 0; i < 32 * 32; i++)
        sum += difference(pixel_color(sdf, i), pixel_color(sphere, i));
    ck_assert_double_lt(sum / (32 * 32), 2e-4);
    rt_image_release(sdf);
    rt_image_release(sphere);
}
END_TEST

/* The density is -z / 5, from z = -2 to -4. */
START_TEST(fog_dims_by_the_integral_of_its_density) {
    RtGraph *graph = rt_graph_new(&unexpected);
    RtTerm density =
        rt_apply(graph, RT_OP_DIVIDE, rt_input(graph, RT_INPUT_Z), rt_constant(graph, -5), 0);
    RtFormula *formula = rt_formula(graph, &density, 1, &unexpected);
    RtShape *boundary = ball(_i, NULL);
    Stage stage = stage_new(1, 1 << 16);
    stage.frame.antialias = false;
    stage.frame.background = rt_sky_plain(rt_splat(1), &unexpected);
    stage.shapes[stage.count++] =
        rt_varying_volume(boundary, formula, 2, rt_amount(0), 0, &unexpected);
    ck_assert_double_eq_tol(stage_mean(&stage).x, exp(-1.2), 0.008);
    rt_shape_release(boundary);
    rt_formula_release(formula);
    rt_graph_free(graph);
}
END_TEST

void add_sdf_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_sdf_ball_gives_the_picture_of_a_sphere, 0, 4);
    tcase_add_loop_test(tests, fog_dims_by_the_integral_of_its_density, 0, 2);
}
