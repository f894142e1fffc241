/* Whole tapes against their formulas. The numbers are small and whole, so that floats and doubles
 * must agree exactly, and take the same branches. */
#include "base/memory.h"
#include "tapes.h"

enum { VARIABLES = 4 };

/* Writes what a script with nested `if`s would come to. */
typedef struct {
    RtGraph *graph;
    uint64_t random;
    RtTerm made[4096]; /* from any branch, as when equal terms are shared */
    uint32_t made_count;
} Author;

typedef struct {
    RtTerm of[VARIABLES];
} Variables;

static uint32_t pick(Author *author, uint32_t count) {
    return (uint32_t)(uniform(&author->random) * count);
}

static RtTerm any_operand(Author *author, const Variables *variables) {
    uint32_t choice = pick(author, 40);
    if (choice == 0 && author->made_count) return author->made[pick(author, author->made_count)];
    if (choice < 6) return rt_constant(author->graph, pick(author, 15) - 7.0);
    if (choice < 12) return rt_input(author->graph, (RtInput)pick(author, RT_INPUTS));
    return variables->of[pick(author, VARIABLES)];
}

static RtTerm any_expression(Author *author, const Variables *variables) {
    RtGraph *graph = author->graph;
    RtTerm a = any_operand(author, variables), b = any_operand(author, variables),
           c = any_operand(author, variables);
    RtTerm product = rt_apply(graph, RT_OP_MULTIPLY, a, b, 0);
    RtOperation sum = pick(author, 2) ? RT_OP_ADD : RT_OP_SUBTRACT;
    switch (pick(author, 11)) {
    case 0: return rt_apply(graph, RT_OP_ADD, c, product, 0);
    case 1: return rt_apply(graph, RT_OP_SUBTRACT, product, c, 0);
    case 2: return rt_apply(graph, RT_OP_SUBTRACT, c, product, 0);
    case 3:
        return rt_apply(
            graph, RT_OP_FLOOR,
            with_constant(graph, RT_OP_MULTIPLY, rt_apply(graph, RT_OP_HASH, a, b, c), 16), 0, 0);
    case 4: return with_constant(graph, RT_OP_MODULO, with_constant(graph, RT_OP_POWER, a, 3), 7);
    case 5: return rt_lookup(graph, (double[]){3, -8, 0, 5}, 4, a);
    case 6: return rt_apply(graph, RT_OP_SELECT, a, b, c);
    case 7:
        return rt_apply(graph, sum, product,
                        rt_apply(graph, RT_OP_MULTIPLY, c, any_operand(author, variables), 0), 0);
    case 8:
        return rt_apply(graph, RT_OP_ADD, rt_apply(graph, RT_OP_MULTIPLY, product, c, 0),
                        any_operand(author, variables), 0);
    case 9:
        product = rt_apply(graph, sum, with_constant(graph, RT_OP_POWER, a, 2),
                           with_constant(graph, RT_OP_POWER, b, 2), 0);
        return pick(author, 2) ? product : rt_apply(graph, RT_OP_ADD, product, c, 0);
    default: return rt_apply(graph, (RtOperation)(RT_OP_MIN + pick(author, 5)), a, b, 0);
    }
}

static RtTerm any_condition(Author *author, const Variables *variables) {
    RtTerm a = any_operand(author, variables), b = any_operand(author, variables);
    if (pick(author, 5))
        a = rt_apply(author->graph, (RtOperation)(RT_OP_LESS + pick(author, 3)), a, b, 0);
    return pick(author, 3) ? a : rt_apply(author->graph, RT_OP_NOT, a, 0, 0);
}

static Variables any_statements(Author *author, Variables variables, int depth) {
    RtGraph *graph = author->graph;
    for (uint32_t left = pick(author, 5); left > 0; left--) {
        if (depth > 0 && pick(author, 5) < 2) {
            RtTerm condition = any_condition(author, &variables);
            Variables yes = any_statements(author, variables, depth - 1),
                      no = any_statements(author, variables, depth - 1);
            for (int i = 0; i < VARIABLES; i++)
                variables.of[i] = rt_apply(graph, RT_OP_SELECT, condition, yes.of[i], no.of[i]);
            continue;
        }
        RtTerm value = any_expression(author, &variables);
        value = with_constant(graph, RT_OP_MAX, with_constant(graph, RT_OP_MIN, value, 30), -30);
        variables.of[pick(author, VARIABLES)] = value;
        if (author->made_count < COUNT_OF(author->made)) author->made[author->made_count++] = value;
    }
    return variables;
}

/* With few points, or points that are much alike, most branches are skipped. */
static void check_exactly(const RtFormula *formula, uint64_t seed) {
    static const uint32_t sizes[] = {1, 1, 2, 3, 19, TAPE_POINTS};
    uint64_t random = seed;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        Block block;
        for (int input = 0; input < RT_INPUTS; input++)
            for (int i = 0; i < TAPE_POINTS; i++)
                block.inputs[input][i] = i && uniform(&random) < 0.8
                                             ? block.inputs[input][0]
                                             : floorf((float)(11 * uniform(&random) - 5));
        RtVec3 got[TAPE_POINTS];
        run_block(formula, &block, sizes[size], got);
        for (uint32_t i = 0; i < sizes[size]; i++) {
            RtVec3 expected = in_doubles(formula, &block, i);
            if (got[i].x != expected.x || got[i].y != expected.y || got[i].z != expected.z)
                ck_abort_msg("seed %d: point %u of %u differs", (int)seed, i, sizes[size]);
        }
    }
}

START_TEST(random_programs_agree_with_their_formulas) {
    int seen[STEP_SKIP + 1] = {0};
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Author author = {.graph = rt_graph_new(NULL), .random = seed};
        Variables variables;
        for (int i = 0; i < VARIABLES; i++) variables.of[i] = rt_input(author.graph, (RtInput)i);
        RtFormula *formula =
            formula_of(author.graph, any_statements(&author, variables, 5).of, seed % 2 ? 3 : 1);
        check_exactly(formula, seed);
        for (uint32_t i = 0; i < formula->tape.step_count; i++) seen[formula->tape.steps[i].code]++;
        rt_formula_release(formula);
    }
    for (int code = STEP_MULTIPLY_ADD; code <= STEP_SKIP; code++)
        ck_assert_msg(code == STEP_IMAGE || seen[code] > 50, "step %d is hardly tried", code);
}
END_TEST

/* for i = 1, 3000 do x = (x * x + y + i) % 1009; if x < 2 then return i, x, y end end */
START_TEST(a_loop_may_have_more_ways_out_than_there_are_registers) {
    enum { ROUNDS = 3000 };
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm x = rt_input(graph, RT_INPUT_X), y = rt_input(graph, RT_INPUT_Y), xs[ROUNDS],
           ends[ROUNDS], results[3] = {0};
    for (int i = 0; i < ROUNDS; i++) {
        x = rt_apply(graph, RT_OP_ADD, rt_apply(graph, RT_OP_MULTIPLY, x, x, 0), y, 0);
        x = xs[i] = with_constant(graph, RT_OP_MODULO, with_constant(graph, RT_OP_ADD, x, i), 1009);
        ends[i] = with_constant(graph, RT_OP_LESS, x, 2);
    }
    for (int i = ROUNDS; i-- > 0;) {
        RtTerm returned[] = {rt_constant(graph, i + 1), xs[i], y};
        for (int c = 0; c < 3; c++)
            results[c] = rt_apply(graph, RT_OP_SELECT, ends[i], returned[c], results[c]);
    }
    RtFormula *formula = formula_of(graph, results, 3);
    ck_assert_int_gt(count_steps(formula, STEP_SKIP), ROUNDS / 4);
    check_exactly(formula, 1);
    rt_formula_release(formula);
}
END_TEST

/* Makes a list of numbers, and only then adds them up. */
static RtFormula *sum_of_list(int count, RtError *error) {
    RtGraph *graph = rt_graph_new(NULL);
    RtTerm items[2 * TAPE_REGISTERS], sum = 0;
    for (int i = 0; i < count; i++)
        items[i] = with_constant(graph, RT_OP_MAX, rt_input(graph, (RtInput)(i % RT_INPUTS)),
                                 floor((double)i / RT_INPUTS) - 5);
    for (int i = 0; i < count; i++) sum = rt_apply(graph, RT_OP_ADD, sum, items[i], 0);
    RtFormula *formula = rt_formula(graph, &sum, 1, error);
    rt_graph_free(graph);
    return formula;
}

START_TEST(too_many_live_values_are_refused) {
    RtError error;
    RtFormula *formula = sum_of_list(1000, &error);
    ck_assert_ptr_nonnull(formula);
    check_exactly(formula, 1);
    rt_formula_release(formula);
    ck_assert_ptr_null(sum_of_list(1001, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "the limit is 1000"));
}
END_TEST

void add_tape_compiler_tests(TCase *tests) {
    tcase_add_test(tests, random_programs_agree_with_their_formulas);
    tcase_add_test(tests, a_loop_may_have_more_ways_out_than_there_are_registers);
    tcase_add_test(tests, too_many_live_values_are_refused);
}
