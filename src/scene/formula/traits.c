/* What can be told of a term's values without knowing the inputs. NaN is left out of account. */
#include "scene/formula/graph.h"

/* The size of a whole number that nothing bounds, such as that of a cell, in ordinary use. */
#define USUAL_SIZE 1000

static Traits traits_of(const RtGraph *graph, RtTerm term) {
    return ((const Traits *)graph->traits.items)[term];
}

static Traits of_number(double x) { return (Traits){x == floor(x), x, x, fabs(x)}; }
static Traits negated(Traits a) { return (Traits){a.is_whole, -a.high, -a.low, a.size}; }

static Traits either(Traits a, Traits b) {
    return (Traits){a.is_whole && b.is_whole, fmin(a.low, b.low), fmax(a.high, b.high),
                    fmax(a.size, b.size)};
}

static Traits sum(Traits a, Traits b) {
    return (Traits){a.is_whole && b.is_whole, a.low + b.low, a.high + b.high, a.size + b.size};
}

static Traits of_table(const double *numbers, size_t count) {
    Traits all = of_number(numbers[0]);
    for (size_t i = 1; i < count; i++) all = either(all, of_number(numbers[i]));
    return all;
}

static bool is_natural(Traits a) { return a.low >= 0 && a.high < 0x1p31; }

/* A natural number bounds its `and` with anything. Otherwise two of them bound it by their sum. */
static Traits of_bits(RtOperation operation, Traits a, Traits b) {
    bool is_masked = operation == RT_OP_BIT_AND;
    if (is_masked && is_natural(a)) return (Traits){true, 0, a.high, a.size};
    if (is_masked && is_natural(b)) return (Traits){true, 0, b.high, b.size};
    bool are_natural = is_natural(a) && is_natural(b);
    return (Traits){true, are_natural ? 0 : -HUGE_VAL, are_natural ? a.high + b.high : HUGE_VAL,
                    fmax(a.size, b.size)};
}

Traits traits_for(const RtGraph *graph, const Term *term) {
    if (term->kind == TERM_CONSTANT) return of_number(term->value);
    Traits a = traits_of(graph, term->operands[0]), b = traits_of(graph, term->operands[1]);
    Traits both = either(a, b), any = {both.is_whole, -HUGE_VAL, HUGE_VAL, USUAL_SIZE};
    switch (term->kind) {
    case TERM_LOOKUP: return of_table((double *)graph->numbers.items + term->which, term->count);
    case RT_OP_SELECT: return either(b, traits_of(graph, term->operands[2]));
    case RT_OP_NEGATE: return negated(a);
    case RT_OP_ABS: return (Traits){a.is_whole, 0, fmax(-a.low, a.high), a.size};
    case RT_OP_FLOOR: return (Traits){true, floor(a.low), floor(a.high), USUAL_SIZE};
    case RT_OP_ADD: return sum(a, b);
    case RT_OP_SUBTRACT: return sum(a, negated(b));
    case RT_OP_MULTIPLY: any.size = a.size * b.size; return any;
    case RT_OP_MIN: both.high = fmin(a.high, b.high); return both;
    case RT_OP_MAX: both.low = fmax(a.low, b.low); return both;
    case RT_OP_MODULO:
        return b.low > 0 ? (Traits){both.is_whole, 0, b.high - both.is_whole, b.size} : any;
    case RT_OP_REMAINDER: return any;
    case RT_OP_BIT_AND:
    case RT_OP_BIT_OR:
    case RT_OP_BIT_XOR: return of_bits((RtOperation)term->kind, a, b);
    default: any.is_whole = false; return is_truth(term->kind) ? (Traits){true, 0, 1, 1} : any;
    }
}

bool rt_term_is_whole(const RtGraph *graph, RtTerm term) { return traits_of(graph, term).is_whole; }

void rt_term_range(const RtGraph *graph, RtTerm term, double *low, double *high) {
    *low = traits_of(graph, term).low;
    *high = traits_of(graph, term).high;
}

bool rt_term_outgrows_floats(const RtGraph *graph, RtTerm term) {
    return traits_of(graph, term).size > 0x1p24;
}

/* The term to which constants were added to give this one. Their sum is added to `*offset`. */
static RtTerm base_of(const RtGraph *graph, RtTerm term, double *offset) {
    for (double step = 0;; term = graph_term(graph, term)->operands[0]) {
        const Term *sum = graph_term(graph, term);
        if ((sum->kind != RT_OP_ADD && sum->kind != RT_OP_SUBTRACT) ||
            !rt_term_is_constant(graph, sum->operands[1], &step))
            return term;
        *offset += sum->kind == RT_OP_ADD ? step : -step;
    }
}

bool rt_terms_differ_by(const RtGraph *graph, RtTerm a, RtTerm b, double *gap) {
    double from = 0, to = 0;
    bool are_alike = base_of(graph, a, &from) == base_of(graph, b, &to);
    *gap = to - from;
    return are_alike && rt_term_is_whole(graph, a) && rt_term_is_whole(graph, b);
}
