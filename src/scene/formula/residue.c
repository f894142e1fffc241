/* Remainders of whole numbers that are too large for a float, as hashes make them. The remainder of
 * a sum or product follows from those of its parts, so no large number need ever be formed. */
#include "scene/formula/graph.h"

static RtTerm reduced(RtGraph *graph, RtOperation operation, RtTerm a, RtTerm b, RtTerm modulus) {
    return rt_apply(graph, RT_OP_MODULO, rt_apply(graph, operation, a, b, 0), modulus, 0);
}

/* Long multiplication of two remainders, by digits of b so small that each step stays exact. */
static RtTerm product(RtGraph *graph, RtTerm a, RtTerm b, RtTerm modulus) {
    double m = graph_term(graph, modulus)->value, base = exp2(floor(log2(0x1p24 / m))), place = 1;
    while (place * base < m) place *= base;
    RtTerm sum = 0, radix = rt_constant(graph, base);
    for (int digits = 1 + (int)lround(log(place) / log(base)); digits > 0; digits--) {
        RtTerm above = rt_apply(graph, RT_OP_DIVIDE, b, rt_constant(graph, place), 0);
        RtTerm digit = reduced(graph, RT_OP_FLOOR, above, 0, radix);
        RtTerm part = reduced(graph, RT_OP_MULTIPLY, a, digit, modulus);
        sum = sum ? reduced(graph, RT_OP_ADD, reduced(graph, RT_OP_MULTIPLY, sum, radix, modulus),
                            part, modulus)
                  : part;
        place /= base;
    }
    return sum;
}

static RtTerm residue(RtGraph *graph, RtTerm whole, RtTerm modulus, int depth) {
    Term term = *graph_term(graph, whole);
    bool has_parts =
        term.kind == RT_OP_NEGATE || (term.kind >= RT_OP_ADD && term.kind <= RT_OP_MULTIPLY);
    if (!has_parts || !rt_term_outgrows_floats(graph, whole) || depth == 0 || graph->has_failed)
        return rt_apply(graph, RT_OP_MODULO, whole, modulus, 0);
    RtTerm a = residue(graph, term.operands[0], modulus, depth - 1),
           b = residue(graph, term.operands[1], modulus, depth - 1);
    if (term.kind == RT_OP_MULTIPLY) return product(graph, a, b, modulus);
    return reduced(graph, (RtOperation)term.kind, a, b, modulus);
}

RtTerm rt_residue(RtGraph *graph, RtTerm whole, double modulus) {
    enum { DEEPEST = 1000 };
    return residue(graph, whole, rt_constant(graph, modulus), DEEPEST);
}
