#include "scene/formula/parts.h"
#include "scene/formula/graph.h"
#include <stdlib.h>

bool parts_open(Parts *parts, const RtFormula *whole, RtError *error) {
    *parts = (Parts){whole, allocate(whole->term_count, sizeof(RtTerm), error),
                     allocate(whole->term_count, sizeof(RtTerm), error),
                     allocate(whole->term_count, sizeof(uint8_t), error)};
    return parts->members && parts->copies && parts->inputs;
}

void parts_free(Parts *parts) {
    free(parts->members);
    free(parts->copies);
    free(parts->inputs);
}

static int by_number(const void *a, const void *b) {
    return (*(const RtTerm *)a > *(const RtTerm *)b) - (*(const RtTerm *)a < *(const RtTerm *)b);
}

/* Puts them in order, and counts them. */
static size_t list_members(Parts *parts, RtTerm result) {
    size_t count = 1;
    parts->members[0] = result;
    parts->copies[result] = 1;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3 && !parts->inputs[parts->members[i]]; k++) {
            RtTerm operand = parts->whole->terms[parts->members[i]].operands[k];
            if (!parts->copies[operand]) parts->members[count++] = operand;
            parts->copies[operand] = 1;
        }
    qsort(parts->members, count, sizeof *parts->members, by_number);
    return count;
}

/* Constants are copied where they are first used. Parts of one form then have them in one order,
 * whichever of them the whole had met before. */
static RtTerm copy_of(const Parts *parts, RtTerm at, RtGraph *graph) {
    const Term *term = &parts->whole->terms[at];
    if (parts->inputs[at]) return rt_input(graph, (RtInput)parts->inputs[at]);
    if (term->kind == TERM_INPUT && term->which > RT_INPUT_Z) return 0;
    RtTerm operands[3];
    for (int k = 0; k < 3; k++) {
        const Term *operand = &parts->whole->terms[term->operands[k]];
        operands[k] = operand->kind == TERM_CONSTANT ? rt_constant(graph, operand->value)
                                                     : parts->copies[term->operands[k]] - 1;
    }
    return graph_copy(graph, parts->whole, term, operands);
}

RtFormula *parts_make(Parts *parts, RtTerm term, RtError *error) {
    RtGraph *graph = rt_graph_new(error);
    if (!graph) return NULL;
    size_t count = list_members(parts, term);
    for (size_t i = 0; i < count; i++)
        if (parts->whole->terms[parts->members[i]].kind != TERM_CONSTANT || i + 1 == count)
            parts->copies[parts->members[i]] = 1 + copy_of(parts, parts->members[i], graph);
    RtFormula *part = rt_formula(graph, &(RtTerm){parts->copies[term] - 1}, 1, error);
    for (size_t i = 0; i < count; i++) parts->copies[parts->members[i]] = 0;
    rt_graph_free(graph);
    return part;
}
