/* Each operation of a tape against its form in doubles. */
#include "base/memory.h"
#include "tapes.h"
#include <float.h>

static RtFormula *formula_for(RtOperation operation) {
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm x = rt_input(graph, RT_INPUT_X), y = rt_input(graph, RT_INPUT_Y),
           z = rt_input(graph, RT_INPUT_Z);
    RtTerm result = rt_apply(graph, operation, x, y, z);
    return formula_of(graph, &result, 1);
}

/* As a share of the result. The others are rounded once, and so match to the last digit. */
static double share_allowed(RtOperation operation) {
    switch (operation) {
    case RT_OP_EXP:
    case RT_OP_LOG:
    case RT_OP_LOG2:
    case RT_OP_LOG10:
    case RT_OP_SIN:
    case RT_OP_COS:
    case RT_OP_ASIN:
    case RT_OP_ACOS:
    case RT_OP_ATAN: return 4 * FLT_EPSILON;
    case RT_OP_TAN: return 6 * FLT_EPSILON;
    case RT_OP_POWER:
    case RT_OP_MODULO: return FLT_EPSILON;
    default: return 0;
    }
}

static double error_allowed(RtOperation operation, float a, double expected) {
    if (operation == RT_OP_PERLIN || operation == RT_OP_VORONOI || operation == RT_OP_CRACKS)
        return 1e-6;
    double angle_error = fabsf(a) > 6000 ? 2e-7 + 1e-15 * fabsf(a) : 1e-14 * fabsf(a);
    double slope = operation == RT_OP_TAN ? 1 + expected * expected
                                          : operation == RT_OP_SIN || operation == RT_OP_COS;
    return share_allowed(operation) * fabs(expected) + (slope > 0 ? slope * angle_error : 0) +
           FLT_MIN;
}

static bool agrees(double got, double expected, double allowed) {
    if (isnan(expected)) return isnan(got);
    return got == (float)expected || fabs(got - expected) <= allowed;
}

static void check_block(RtOperation operation, const RtFormula *formula, const Block *block,
                        uint32_t points) {
    RtVec3 got[TAPE_POINTS];
    run_block(formula, block, points, got);
    for (uint32_t i = 0; i < points; i++) {
        float a = block->inputs[0][i], b = block->inputs[1][i], c = block->inputs[2][i];
        double expected = rt_operate(operation, a, b, c);
        if (!agrees(got[i].x, expected, error_allowed(operation, a, expected)))
            ck_abort_msg("operation %d of %.9g, %.9g, %.9g is %.9g, not %.9g", operation, a, b, c,
                         expected, got[i].x);
    }
}

/* Of any size from 2^-12 to 2^20, and often whole. */
static float ordinary_number(uint64_t *random) {
    double size = uniform(random) < 0.5 ? 4 : exp2(32 * uniform(random) - 12);
    double number = size * (2 * uniform(random) - 1);
    return (float)(uniform(random) < 0.25 ? round(number) : number);
}

START_TEST(each_operation_agrees_on_ordinary_numbers) {
    RtFormula *formula = formula_for((RtOperation)_i);
    uint64_t random = 1;
    for (uint32_t round = 0; round < 200; round++) {
        Block block = {0};
        for (int i = 0; i < 3 * TAPE_POINTS; i++)
            block.inputs[i % 3][i / 3] = ordinary_number(&random);
        check_block((RtOperation)_i, formula, &block,
                    round % 2 ? TAPE_POINTS : round / 2 % TAPE_POINTS + 1);
    }
    rt_formula_release(formula);
}
END_TEST

START_TEST(each_operation_agrees_on_special_numbers) {
    static const float special[] = {0,     -0.0F, 1,      -1,       2,         -2,
                                    3,     -3,    0.5F,   -0.5F,    1e-18F,    -1e-18F,
                                    88.5F, -87,   1e4F,   16777215, -16777215, 3e9F,
                                    -3e9F, 1e30F, -1e30F, INFINITY, -INFINITY, NAN};
    RtFormula *formula = formula_for((RtOperation)_i);
    for (uint32_t first = 0; first < COUNT_OF(special); first++) {
        Block block = {0};
        for (uint32_t i = 0; i < COUNT_OF(special); i++) {
            block.inputs[0][i] = special[first];
            block.inputs[1][i] = special[i];
            block.inputs[2][i] = special[(i + first) % COUNT_OF(special)];
        }
        check_block((RtOperation)_i, formula, &block, COUNT_OF(special));
    }
    rt_formula_release(formula);
}
END_TEST

START_TEST(whole_powers_are_exact_and_a_modulo_stays_in_range) {
    for (int base = -10; base <= 10; base++)
        for (int exponent = 0; exponent <= 7; exponent++)
            ck_assert(power(splat((float)base), splat((float)exponent))[0] == pow(base, exponent));
    ck_assert(power(splat(2), splat(-20))[0] == 0x1p-20F && power(splat(49), splat(0.5F))[0] == 7);
    ck_assert(modulo(splat(-1e-12F), splat(5))[0] < 5 && modulo(splat(1e-12F), splat(-5))[0] > -5);
}
END_TEST

static void check_formula(RtFormula *formula, double share) {
    uint64_t random = 2;
    for (int round = 0; round < 8; round++) {
        Block block = {0};
        for (int i = 0; i < 3 * TAPE_POINTS; i++)
            block.inputs[i % 3][i / 3] = (float)(8 * uniform(&random) - 4);
        memcpy(block.inputs[0], (float[]){0, 1, -1, INFINITY, NAN}, 5 * sizeof(float));
        RtVec3 got[TAPE_POINTS];
        run_block(formula, &block, TAPE_POINTS, got);
        for (uint32_t i = 0; i < TAPE_POINTS; i++) {
            RtVec3 expected = in_doubles(formula, &block, i);
            if (!agrees(got[i].x, expected.x, share * (1 + fabs(expected.x))) ||
                !agrees(got[i].y, expected.y, share * (1 + fabs(expected.y))) ||
                !agrees(got[i].z, expected.z, share * (1 + fabs(expected.z))))
                ck_abort_msg("at %g it is %.9g, not %.9g", block.inputs[0][i], expected.x,
                             got[i].x);
        }
    }
    rt_formula_release(formula);
}

START_TEST(constant_powers_are_products_and_roots) {
    for (int halves = -40; halves <= 40; halves++) {
        RtGraph *graph = rt_graph_new(NULL);
        RtTerm result =
            with_constant(graph, RT_OP_POWER, rt_input(graph, RT_INPUT_X), halves / 2.0);
        RtFormula *formula = formula_of(graph, &result, 1);
        if (halves == 1 || halves == 6 || halves == -16)
            ck_assert_int_eq(count_steps(formula, RT_OP_POWER), 0);
        check_formula(formula, 16 * FLT_EPSILON);
    }
}
END_TEST

START_TEST(related_operations_share_a_step) {
    static const RtOperation families[][3] = {{RT_OP_COS, RT_OP_SIN, RT_OP_ABS},
                                              {RT_OP_PATCHES, RT_OP_VORONOI, RT_OP_CRACKS}};
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm x = rt_input(graph, RT_INPUT_X), y = rt_input(graph, RT_INPUT_Y), results[3];
    for (int i = 0; i < 3; i++)
        results[i] = rt_apply(graph, families[_i][i], x, y, rt_constant(graph, 0.25));
    RtFormula *formula = formula_of(graph, results, 3);
    ck_assert_int_eq(count_steps(formula, families[_i][1]), 1);
    check_formula(formula, 1e-6);
}
END_TEST

START_TEST(images_and_tables_are_read_as_in_doubles) {
    RtImage *image = rt_image_new(3, 5, NULL);
    for (int i = 0; i < 15; i++)
        rt_image_pixels(image)[i] = (RtPixel){(float)i / 15, (float)(i % 4), (float)(i % 2), 1};
    RtTexture *texture = rt_image_texture(image, NULL);
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm x = rt_input(graph, RT_INPUT_X), color[3];
    RtTerm inputs[RT_INPUTS] = {[RT_INPUT_U] = x, [RT_INPUT_V] = rt_input(graph, RT_INPUT_Y)};
    rt_sample(graph, texture, inputs, color);
    RtTerm index = rt_apply(graph, RT_OP_FLOOR, x, 0, 0);
    color[0] =
        rt_apply(graph, RT_OP_ADD, color[0], rt_lookup(graph, (double[]){7, 5, 9}, 3, index), 0);
    color[1] =
        rt_apply(graph, RT_OP_ADD, color[1], rt_lookup(graph, (double[]){-2, 4}, 2, index), 0);
    RtFormula *formula = formula_of(graph, color, 3);
    rt_texture_release(texture);
    rt_image_release(image);
    ck_assert_int_eq(count_steps(formula, STEP_IMAGE), 1);
    check_formula(formula, 2e-6);
}
END_TEST

START_TEST(no_fusion_moves_a_floor) {
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm product = with_constant(graph, RT_OP_MULTIPLY, rt_input(graph, RT_INPUT_X), 0.7);
    RtTerm result =
        rt_apply(graph, RT_OP_FLOOR, with_constant(graph, RT_OP_SUBTRACT, product, 7), 0, 0);
    RtFormula *formula = formula_of(graph, &result, 1);
    RtVec3 got[TAPE_POINTS];
    run_block(formula, &(Block){{{10}}}, 1, got);
    ck_assert_double_eq(got[0].x, 0);
    rt_formula_release(formula);
}
END_TEST

void add_tape_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_operation_agrees_on_ordinary_numbers, 0, RT_OPERATIONS);
    tcase_add_loop_test(tests, each_operation_agrees_on_special_numbers, 0, RT_OPERATIONS);
    tcase_add_test(tests, whole_powers_are_exact_and_a_modulo_stays_in_range);
    tcase_add_test(tests, constant_powers_are_products_and_roots);
    tcase_add_loop_test(tests, related_operations_share_a_step, 0, 2);
    tcase_add_test(tests, images_and_tables_are_read_as_in_doubles);
    tcase_add_test(tests, no_fusion_moves_a_floor);
}
