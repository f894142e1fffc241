/* A smooth join is known by its form, min(a, b) - fillet or max(a, b) + fillet, however the product
 * in the fillet is written. */
#include "scene/formula/joins.h"

/* factor * base^power, where `base` is an RT_OP_MAX; or 0 if the term is no such product. */
typedef struct {
    RtTerm base;
    int power;
    double factor;
} Monomial;

static Monomial monomial_at(const Term *terms, RtTerm term, int depth) {
    uint32_t kind = terms[term].kind;
    const RtTerm *of = terms[term].operands;
    if (kind == RT_OP_MAX) return (Monomial){term, 1, 1};
    if (depth == 0 || (kind != RT_OP_MULTIPLY && kind != RT_OP_DIVIDE)) return (Monomial){0};
    Monomial a = monomial_at(terms, of[0], depth - 1);
    if (terms[of[1]].kind == TERM_CONSTANT)
        return (Monomial){a.base, a.power,
                          rt_operate((RtOperation)kind, a.factor, terms[of[1]].value, 0)};
    Monomial b = monomial_at(terms, of[1], depth - 1);
    if (kind == RT_OP_DIVIDE || a.base != b.base) return (Monomial){0};
    return (Monomial){a.base, a.power + b.power, a.factor * b.factor};
}

/* Of a fillet between these two sides; or 0 if the term is something else. */
static double radius_of(const Term *terms, RtTerm term, const RtTerm sides[2]) {
    enum { MOST_FACTORS = 6 };
    Monomial fillet = monomial_at(terms, term, MOST_FACTORS);
    const RtTerm *of = terms[fillet.base].operands;
    if (!fillet.base || fillet.power != 2 || (of[0] && of[1])) return 0;
    const Term *rest = &terms[of[0] + of[1]], *radius = &terms[rest->operands[0]],
               *gap = &terms[rest->operands[1]], *difference = &terms[gap->operands[0]];
    RtTerm a = difference->operands[0], b = difference->operands[1];
    bool fits = rest->kind == RT_OP_SUBTRACT && radius->kind == TERM_CONSTANT &&
                gap->kind == RT_OP_ABS && difference->kind == RT_OP_SUBTRACT &&
                ((a == sides[0] && b == sides[1]) || (a == sides[1] && b == sides[0])) &&
                fabs(4 * radius->value * fillet.factor - 1) < 1e-9;
    return fits && radius->value > 1e-30 ? radius->value : 0;
}

static Join plain_join(const Term *term) {
    if (term->kind != RT_OP_MIN && term->kind != RT_OP_MAX) return (Join){0};
    return (Join){{term->operands[0], term->operands[1]}, term->kind == RT_OP_MIN ? 1 : -1, 0};
}

Join join_at(const RtFormula *formula, RtTerm term) {
    const Term *terms = formula->terms;
    bool is_sum = terms[term].kind == RT_OP_ADD;
    if (!is_sum && terms[term].kind != RT_OP_SUBTRACT) return plain_join(&terms[term]);
    for (int first = 0; first <= is_sum; first++) {
        Join join = plain_join(&terms[terms[term].operands[first]]);
        if (join.sign != (is_sum ? -1 : 1)) continue;
        join.radius = radius_of(terms, terms[term].operands[1 - first], join.sides);
        if (join.radius > 0) return join;
    }
    return (Join){0};
}
