/* Runs formulas both ways: as tapes, and in doubles. */
#pragma once

#include "kernel/textures/tape.h"
#include "kernel_suite.h"
#include "scene/formula/formula.h"

typedef struct {
    float inputs[RT_INPUTS][TAPE_POINTS];
} Block;

/* Frees the graph. */
static inline RtFormula *formula_of(RtGraph *graph, const RtTerm *results, int count) {
    RtError error;
    RtFormula *formula = rt_formula(graph, results, count, &error);
    ck_assert_msg(formula, "%s", error.message);
    rt_graph_free(graph);
    return formula;
}

/* The registers keep the junk of earlier runs, as they do in a render. */
static inline void run_block(const RtFormula *formula, const Block *block, uint32_t points,
                             RtVec3 results[TAPE_POINTS]) {
    static Registers registers;
    memcpy(&registers, block, sizeof *block);
    run_tape(&formula->tape, &registers, points);
    for (uint32_t i = 0; i < points; i++)
        results[i] = in_lane(tape_result(&formula->tape, &registers, i / LANES), (int)(i % LANES));
}

static inline RtVec3 in_doubles(const RtFormula *formula, const Block *block, uint32_t point) {
    double inputs[RT_INPUTS];
    for (int i = 0; i < RT_INPUTS; i++) inputs[i] = block->inputs[i][point];
    RtVec3 result;
    RtError error;
    if (!rt_formula_evaluate(formula, inputs, &result, &error)) ck_abort_msg("%s", error.message);
    return result;
}

static inline int count_steps(const RtFormula *formula, uint32_t code) {
    int count = 0;
    for (uint32_t i = 0; i < formula->tape.step_count; i++)
        count += formula->tape.steps[i].code == code;
    return count;
}

static inline RtTerm with_constant(RtGraph *graph, RtOperation operation, RtTerm a, double b) {
    return rt_apply(graph, operation, a, rt_constant(graph, b), 0);
}
