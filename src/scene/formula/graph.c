/* Putting terms together. Every shortcut here is exact, for infinities, NaN and the sign of zero
 * too, so a graph gives bit for bit what its operations would have. */
#include "scene/formula/graph.h"
#include <stdlib.h>
#include <string.h>

/* Shared terms cost no room, but asking for them without end must stop too. */
#define MOST_WORK (16 * (size_t)RT_MAX_GRAPH_TERMS)

static RtTerm fail(RtGraph *graph) {
    graph->has_failed = true;
    return 0;
}

bool rt_term_is_constant(const RtGraph *graph, RtTerm term, double *value) {
    if (graph_term(graph, term)->kind != TERM_CONSTANT) return false;
    *value = graph_term(graph, term)->value;
    return true;
}

/* The term that equals this one, which is added if there is none yet. */
static RtTerm share(RtGraph *graph, Term term) {
    if (graph->has_failed) return 0;
    if (graph->terms.count == RT_MAX_GRAPH_TERMS || graph->work++ >= MOST_WORK) {
        error_set(&graph->error, "it is too long: the limit is %d operations",
                  RT_MAX_FORMULA_STEPS);
        return fail(graph);
    }
    uint64_t *known =
        table_value(&graph->known, digest_bytes(0, &term, sizeof term), &graph->error);
    if (!known) return fail(graph);
    if (*known) return (RtTerm)(*known - 1);
    Traits traits = traits_for(graph, &term);
    if (!list_add(&graph->traits, &traits, sizeof traits, &graph->error) ||
        !list_add(&graph->terms, &term, sizeof term, &graph->error))
        return fail(graph);
    *known = graph->terms.count;
    return (RtTerm)(*known - 1);
}

RtTerm rt_constant(RtGraph *graph, double value) {
    return share(graph, (Term){TERM_CONSTANT, .value = isnan(value) ? (double)NAN : value});
}

RtTerm rt_input(RtGraph *graph, RtInput input) {
    return share(graph, (Term){TERM_INPUT, .which = input});
}

static bool is_exactly(const RtGraph *graph, RtTerm term, double value) {
    double own = 0;
    return rt_term_is_constant(graph, term, &own) && own == value && !signbit(own);
}

static RtTerm select_between(RtGraph *graph, RtTerm test, RtTerm yes, RtTerm no) {
    Term head = *graph_term(graph, test), first = *graph_term(graph, yes),
         second = *graph_term(graph, no);
    if (head.kind == TERM_CONSTANT) return head.value != 0 ? yes : no;
    if (head.kind == RT_OP_NOT) return select_between(graph, head.operands[0], no, yes);
    if (first.kind == RT_OP_SELECT && first.operands[0] == test) yes = first.operands[1];
    if (second.kind == RT_OP_SELECT && second.operands[0] == test) no = second.operands[2];
    if (yes == no) return yes;
    if (is_truth(head.kind) && is_exactly(graph, yes, 1) && no == 0) return test;
    if (yes == 0 && is_exactly(graph, no, 1)) return rt_apply(graph, RT_OP_NOT, test, 0, 0);
    return share(graph, (Term){RT_OP_SELECT, .operands = {test, yes, no}});
}

/* Whether the operation gives back its first operand as it is. */
static bool changes_nothing(const RtGraph *graph, const Term *term) {
    RtTerm a = term->operands[0], b = term->operands[1];
    switch (term->kind) {
    case RT_OP_FLOOR: return rt_term_is_whole(graph, a);
    case RT_OP_SUBTRACT: return b == 0;
    case RT_OP_MULTIPLY:
    case RT_OP_DIVIDE:
    case RT_OP_POWER: return is_exactly(graph, b, 1);
    case RT_OP_MIN:
    case RT_OP_MAX: return a == b;
    default: return false;
    }
}

RtTerm rt_apply(RtGraph *graph, RtOperation operation, RtTerm a, RtTerm b, RtTerm c) {
    Term term = {operation, .operands = {a, b, c}};
    for (int i = term_operand_count(&term); i < 3; i++) term.operands[i] = 0;
    double values[3] = {0};
    bool is_constant[3];
    for (int i = 0; i < 3; i++)
        is_constant[i] = rt_term_is_constant(graph, term.operands[i], &values[i]);
    if (is_constant[0] && is_constant[1] && is_constant[2])
        return rt_constant(graph, rt_operate(operation, values[0], values[1], values[2]));
    /* Where the order does not matter, a constant comes last, and else the later term. */
    if ((operation == RT_OP_ADD || operation == RT_OP_MULTIPLY || operation == RT_OP_EQUAL) &&
        !is_constant[1] && (is_constant[0] || a > b))
        return rt_apply(graph, operation, b, a, 0);
    if (operation == RT_OP_SELECT) return select_between(graph, a, b, c);
    if (operation == RT_OP_POWER && values[1] == 2) return rt_apply(graph, RT_OP_MULTIPLY, a, a, 0);
    return changes_nothing(graph, &term) ? a : share(graph, term);
}

/* Where in `list` these items are, which are added if they are not there yet. */
static uint32_t place_of(RtGraph *graph, List *list, Digest key, const void *items, size_t count,
                         size_t size) {
    uint64_t *known = table_value(&graph->known, key, &graph->error);
    if (known && *known) return (uint32_t)(*known - 1);
    void *room = known ? list_extend(list, count, size, &graph->error) : NULL;
    if (!room) return fail(graph);
    memcpy(room, items, count * size);
    *known = list->count - count + 1;
    return (uint32_t)(*known - 1);
}

RtTerm rt_lookup(RtGraph *graph, const double *values, size_t count, RtTerm index) {
    if (!check_range("the length of a table", (double)count, 1, RT_MAX_LOOKUP, &graph->error))
        return fail(graph);
    double at = 0;
    if (rt_term_is_constant(graph, index, &at) || count == 1)
        return rt_constant(graph, values[lookup_index(at, count)]);
    graph->work += count / 64;
    Digest key = digest_bytes(TERM_LOOKUP, values, count * sizeof *values);
    uint32_t first = place_of(graph, &graph->numbers, key, values, count, sizeof *values);
    return share(graph, (Term){TERM_LOOKUP, {index}, first, (uint32_t)count, 0});
}

RtTerm graph_image(RtGraph *graph, RtTexture *image, RtTerm u, RtTerm v, uint32_t channel) {
    double across = 0, up = 0;
    if (rt_term_is_constant(graph, u, &across) && rt_term_is_constant(graph, v, &up))
        return rt_constant(graph, image_channel(image, across, up, channel));
    size_t count = graph->images.count;
    uint32_t which = place_of(graph, &graph->images, image->digest, &image, 1, sizeof(RtTexture *));
    if (graph->images.count > count) texture_retain(image);
    return share(graph, (Term){TERM_IMAGE, {u, v}, which, channel, 0});
}

RtTerm graph_copy(RtGraph *graph, const RtFormula *formula, const Term *term,
                  const RtTerm operands[3]) {
    RtTerm a = operands[0], b = operands[1];
    switch (term->kind) {
    case TERM_CONSTANT: return rt_constant(graph, term->value);
    case TERM_INPUT: return rt_input(graph, (RtInput)term->which);
    case TERM_LOOKUP: return rt_lookup(graph, formula->numbers + term->which, term->count, a);
    case TERM_IMAGE: return graph_image(graph, formula->images[term->which], a, b, term->count);
    default: return rt_apply(graph, (RtOperation)term->kind, a, b, operands[2]);
    }
}

bool rt_graph_check(const RtGraph *graph, RtError *error) {
    if (graph->has_failed) *error = graph->error;
    return !graph->has_failed;
}

RtGraph *rt_graph_new(RtError *error) {
    RtGraph *graph = allocate(1, sizeof *graph, error);
    if (!graph) return NULL;
    rt_constant(graph, 0);
    if (rt_graph_check(graph, error)) return graph;
    rt_graph_free(graph);
    return NULL;
}

void rt_graph_free(RtGraph *graph) {
    if (!graph) return;
    for (size_t i = 0; i < graph->images.count; i++)
        rt_texture_release(((RtTexture **)graph->images.items)[i]);
    void *blocks[] = {graph->terms.items, graph->numbers.items, graph->images.items,
                      graph->traits.items, graph->known.entries};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    free(graph);
}
