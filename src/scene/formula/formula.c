/* From a graph to the part of it that some results depend on. */
#include "scene/formula/graph.h"
#include "scene/tape/tape.h"
#include <stdlib.h>

/* Gives each term that is needed its number in the formula, and returns how many there are. */
static size_t number_needed(const RtGraph *graph, const RtTerm results[3], RtTerm *numbers) {
    for (int i = 0; i < 3; i++) numbers[results[i]] = 1;
    for (RtTerm term = (RtTerm)graph->terms.count; term-- > 0;)
        for (int i = 0; i < 3 && numbers[term]; i++)
            numbers[graph_term(graph, term)->operands[i]] = 1;
    RtTerm count = 1;
    numbers[0] = 0;
    for (size_t term = 1; term < graph->terms.count; term++)
        if (numbers[term]) numbers[term] = count++;
    return count;
}

static void copy_terms(RtFormula *formula, const RtGraph *graph, const RtTerm *numbers) {
    for (RtTerm old = 0; old < graph->terms.count; old++) {
        if (old > 0 && !numbers[old]) continue;
        Term *term = &formula->terms[numbers[old]];
        *term = *graph_term(graph, old);
        for (int i = 0; i < 3; i++) term->operands[i] = numbers[term->operands[i]];
    }
    for (int i = 0; i < 3; i++) formula->results[i] = numbers[formula->results[i]];
}

static bool check_length(const RtFormula *formula, RtError *error) {
    size_t steps = 0;
    for (size_t i = 0; i < formula->term_count; i++)
        steps += term_operand_count(&formula->terms[i]) > 0;
    return steps <= RT_MAX_FORMULA_STEPS ||
           FAIL(error, "it is too long, at %zu operations: the limit is %d", steps,
                RT_MAX_FORMULA_STEPS);
}

static bool keep_terms(RtFormula *formula, const RtGraph *graph, RtError *error) {
    RtTerm *numbers = allocate(graph->terms.count, sizeof *numbers, error);
    if (!numbers) return false;
    formula->term_count = number_needed(graph, formula->results, numbers);
    formula->terms = allocate(formula->term_count, sizeof(Term), error);
    if (formula->terms) copy_terms(formula, graph, numbers);
    free(numbers);
    return formula->terms && check_length(formula, error);
}

static bool keep_tables(RtFormula *formula, const RtGraph *graph, RtError *error) {
    formula->numbers = allocate(graph->numbers.count, sizeof(double), error);
    formula->images = allocate(graph->images.count, sizeof(RtTexture *), error);
    if (!formula->numbers || !formula->images) return false;
    for (size_t *i = &formula->number_count; *i < graph->numbers.count; ++*i)
        formula->numbers[*i] = ((const double *)graph->numbers.items)[*i];
    for (size_t *i = &formula->image_count; *i < graph->images.count; ++*i)
        formula->images[*i] = texture_retain(((RtTexture **)graph->images.items)[*i]);
    return true;
}

static Digest digest_of(const RtFormula *formula) {
    Digest digest = digest_bytes(0, formula->results, sizeof formula->results);
    digest = digest_bytes(digest, formula->terms, formula->term_count * sizeof(Term));
    digest = digest_bytes(digest, formula->numbers, formula->number_count * sizeof(double));
    for (size_t i = 0; i < formula->image_count; i++)
        digest = digest_pair(digest, formula->images[i]->digest);
    return digest;
}

RtFormula *rt_formula(const RtGraph *graph, const RtTerm *results, int count, RtError *error) {
    if (count != 1 && count != 3) {
        error_set(error, "a formula has 1 result or 3, not %d", count);
        return NULL;
    }
    RtFormula *formula = rt_graph_check(graph, error) ? allocate(1, sizeof *formula, error) : NULL;
    if (!formula) return NULL;
    formula->references = 1;
    for (int i = 0; i < 3; i++) formula->results[i] = results[i % count];
    if (!keep_terms(formula, graph, error) || !keep_tables(formula, graph, error) ||
        !tape_compile(&formula->tape, formula, error)) {
        rt_formula_release(formula);
        return NULL;
    }
    formula->digest = digest_of(formula);
    return formula;
}

RtFormula *formula_retain(RtFormula *formula) {
    if (formula) references_add(&formula->references);
    return formula;
}

size_t formula_bytes(const RtFormula *formula) {
    return formula->term_count * (sizeof(Term) + sizeof(TapeStep)) +
           formula->tape.constant_count * sizeof *formula->tape.constants +
           formula->number_count * (sizeof(double) + sizeof(float));
}

void rt_formula_release(RtFormula *formula) {
    if (!formula || !references_drop(&formula->references)) return;
    for (size_t i = 0; i < formula->image_count; i++) rt_texture_release(formula->images[i]);
    tape_free(&formula->tape);
    free(formula->terms);
    free(formula->numbers);
    free(formula->images);
    free(formula);
}

bool check_number_formula(const char *field, const RtFormula *formula, RtError *error) {
    if (!formula) return FAIL(error, "'%s' is missing", field);
    return formula_is_grey(formula) || FAIL(error, "'%s' must give a number, not a colour", field);
}
