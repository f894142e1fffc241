/* Formulas in doubles. */
#include "base/memory.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

static double value_of(const RtFormula *formula, const Term *term, const double *inputs,
                       const double *earlier) {
    double a = earlier[term->operands[0]], b = earlier[term->operands[1]];
    switch (term->kind) {
    case TERM_CONSTANT: return term->value;
    case TERM_INPUT: return inputs[term->which];
    case TERM_LOOKUP: return formula->numbers[term->which + lookup_index(a, term->count)];
    case TERM_IMAGE: return image_channel(formula->images[term->which], a, b, term->count);
    default: return rt_operate((RtOperation)term->kind, a, b, earlier[term->operands[2]]);
    }
}

bool rt_formula_evaluate(const RtFormula *formula, const double inputs[RT_INPUTS], RtVec3 *result,
                         RtError *error) {
    double *values = allocate(formula->term_count, sizeof *values, error);
    if (!values) return false;
    for (size_t i = 0; i < formula->term_count; i++)
        values[i] = value_of(formula, &formula->terms[i], inputs, values);
    const RtTerm *at = formula->results;
    *result = rt_vec3(values[at[0]], values[at[1]], values[at[2]]);
    free(values);
    return true;
}
