/* Intervals against what the kernel makes of the same formulas. */
#include "scene/formula/interval.h"
#include "tapes.h"

static RtTerm any_term(RtGraph *graph, int depth, uint64_t *random) {
    static const double constants[] = {0, 1, -1, 2, 3, 0.5, -0.3, 7.7, 1e4, 1e30};
    double choice = uniform(random);
    if (depth == 0 || choice < 0.1) {
        if (uniform(random) < 0.6) return rt_input(graph, (RtInput)(3 * uniform(random)));
        return rt_constant(graph, constants[(size_t)(10 * uniform(random))]);
    }
    RtTerm a = any_term(graph, depth - 1, random);
    if (choice < 0.13) return rt_lookup(graph, constants, 8, rt_apply(graph, RT_OP_FLOOR, a, 0, 0));
    if (choice < 0.16) return rt_apply(graph, RT_OP_MULTIPLY, a, a, 0);
    RtTerm b = any_term(graph, depth - 1, random), c = any_term(graph, depth - 1, random);
    return rt_apply(graph, (RtOperation)(RT_OPERATIONS * uniform(random)), a, b, c);
}

/* Its corners are floats, and among the points. */
static Extent any_box(Block *block, uint64_t *random) {
    float low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (float)(8 * uniform(random) - 4);
        if (uniform(random) < 0.2) low[axis] = roundf(low[axis]);
        high[axis] = low[axis] + (float)(8 * pow(1e-4, uniform(random)));
        for (int i = 0; i < TAPE_POINTS; i++) {
            float within = low[axis] + (high[axis] - low[axis]) * (float)uniform(random);
            block->inputs[axis][i] = i >= 8          ? fminf(within, high[axis])
                                     : i >> axis & 1 ? high[axis]
                                                     : low[axis];
        }
    }
    return (Extent){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

/* Returns the interval. */
static Interval check_in_any_box(const RtFormula *formula, uint64_t *random, int seed) {
    static Interval intervals[256];
    Block block = {0};
    RtVec3 values[TAPE_POINTS];
    Interval bound = formula_intervals(formula, any_box(&block, random), intervals);
    run_block(formula, &block, TAPE_POINTS, values);
    for (int i = 0; i < TAPE_POINTS; i++) {
        double value = values[i].x;
        if (isnan(value) ? !bound.may_be_nan : !(value >= bound.low && value <= bound.high))
            ck_abort_msg("seed %d: %.9g is not from %.9g to %.9g", seed, value, bound.low,
                         bound.high);
    }
    return bound;
}

START_TEST(an_interval_holds_all_that_the_kernel_gives) {
    enum { FORMULAS = 20000, BOXES = 4 };
    int narrow = 0;
    for (int seed = 0; seed < FORMULAS; seed++) {
        uint64_t random = (uint64_t)seed;
        RtGraph *graph = rt_graph_new(NULL);
        RtFormula *formula =
            formula_of(graph, &(RtTerm){any_term(graph, 1 + seed % 4, &random)}, 1);
        for (int i = 0; i < BOXES; i++) {
            Interval bound = check_in_any_box(formula, &random, seed);
            narrow += bound.high - bound.low < 0.5;
        }
        rt_formula_release(formula);
    }
    ck_assert_int_gt(narrow, FORMULAS * BOXES / 3);
}
END_TEST

void add_interval_tests(TCase *tests) {
    tcase_add_test(tests, an_interval_holds_all_that_the_kernel_gives);
}
