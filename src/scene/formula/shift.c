/* The origin is carried through sums and multiples in doubles, apart from the terms, until it meets
 * the constant that cancels it, as in p - center. */
#include "scene/formula/shift.h"
#include "scene/formula/graph.h"
#include <stdlib.h>

/* An old term is worth term + offset, and moves by `swing` as q goes as far as it can. Where
 * `swing` is 0, so is the offset, unless it is a constant. */
typedef struct {
    RtTerm term;
    double offset, swing;
} ShiftedTerm;

typedef struct {
    RtGraph *graph;
    bool is_coarse; /* some offset would swamp its term in a float */
} Shift;

static bool is_constant(ShiftedTerm split) { return split.term == 0; }

static RtTerm joined(Shift *shift, ShiftedTerm split) {
    if (split.offset == 0) return split.term;
    RtTerm offset = rt_constant(shift->graph, split.offset);
    if (is_constant(split)) return offset;
    shift->is_coarse |= !(fabs(split.offset) <= 16 * split.swing);
    return rt_apply(shift->graph, RT_OP_ADD, split.term, offset, 0);
}

static ShiftedTerm rebuilt(Shift *shift, const RtFormula *formula, const Term *term,
                           const ShiftedTerm of[3]) {
    RtTerm a = joined(shift, of[0]), b = joined(shift, of[1]), c = joined(shift, of[2]);
    return (ShiftedTerm){.term = graph_copy(shift->graph, formula, term, (RtTerm[]){a, b, c})};
}

static ShiftedTerm split_term(Shift *shift, const RtFormula *formula, const Term *term,
                              const ShiftedTerm of[3]) {
    ShiftedTerm a = of[0], b = of[1];
    RtOperation operation = (RtOperation)term->kind;
    bool is_sum =
        operation == RT_OP_ADD || operation == RT_OP_SUBTRACT || operation == RT_OP_NEGATE;
    bool is_multiple = (operation == RT_OP_MULTIPLY || operation == RT_OP_DIVIDE) && is_constant(b);
    if (a.swing + b.swing == 0 || !(is_sum || is_multiple))
        return rebuilt(shift, formula, term, of);
    RtTerm second = is_sum ? b.term : rt_constant(shift->graph, b.offset);
    return (ShiftedTerm){rt_apply(shift->graph, operation, a.term, second, 0),
                         rt_operate(operation, a.offset, b.offset, 0),
                         is_sum ? a.swing + b.swing
                                : fabs(rt_operate(operation, a.swing, b.offset, 0))};
}

static RtTerm shift_terms(Shift *shift, const RtFormula *formula, RtVec3 origin, double reach,
                          ShiftedTerm *splits) {
    const double offsets[RT_INPUTS] = {origin.x, origin.y, origin.z};
    for (size_t i = 0; i < formula->term_count; i++) {
        const Term *term = &formula->terms[i];
        const RtTerm *of = term->operands;
        if (term->kind == TERM_CONSTANT)
            splits[i] = (ShiftedTerm){.offset = term->value};
        else if (term->kind == TERM_INPUT)
            splits[i] = (ShiftedTerm){rt_input(shift->graph, (RtInput)term->which),
                                      offsets[term->which], reach};
        else
            splits[i] = split_term(shift, formula, term,
                                   (ShiftedTerm[]){splits[of[0]], splits[of[1]], splits[of[2]]});
    }
    return joined(shift, splits[formula->results[0]]);
}

bool formula_shift(const RtFormula *formula, RtVec3 origin, double reach, RtFormula **shifted,
                   RtError *error) {
    Shift shift = {.graph = rt_graph_new(error)};
    ShiftedTerm *splits = allocate(formula->term_count, sizeof *splits, error);
    *shifted = NULL;
    if (shift.graph && splits) {
        RtTerm result = shift_terms(&shift, formula, origin, reach, splits);
        if (!shift.is_coarse) *shifted = rt_formula(shift.graph, &result, 1, error);
    }
    free(splits);
    rt_graph_free(shift.graph);
    return *shifted || shift.is_coarse;
}
