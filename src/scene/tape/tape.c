#include "scene/tape/tape.h"
#include "base/memory.h"
#include "scene/tape/draft.h"
#include <stdlib.h>

static void find_rounded_terms(Draft *draft) {
    for (size_t at = draft->formula->term_count; at-- > 0;) {
        const Term *term = &draft->formula->terms[at];
        bool rounds = term->kind == RT_OP_FLOOR || term->kind == RT_OP_MODULO ||
                      term->kind == RT_OP_REMAINDER || term->kind == RT_OP_EQUAL ||
                      term->kind == RT_OP_NOT || term->kind == RT_OP_HASH;
        bool passes_on = draft->facts[at].is_rounded && step_cost(term->kind) <= 2;
        for (int i = term->kind == RT_OP_SELECT; i < term_operand_count(term); i++)
            draft->facts[term->operands[i]].is_rounded |= rounds || passes_on;
    }
}

static bool drop_unread_steps(Draft *draft) {
    bool *is_read = allocate(draft->value_count, sizeof *is_read, draft->error);
    if (!is_read) return false;
    for (int i = 0; i < 3; i++) is_read[draft->formula->results[i]] = true;
    for (size_t at = draft->step_count; at-- > 0;) {
        DraftStep *step = &draft->steps[at];
        for (int i = 0; i < 3; i++)
            if (!is_read[step->out[i]]) step->out[i] = 0;
        for (int i = 0; i < 4 && (step->out[0] | step->out[1] | step->out[2]); i++)
            is_read[step->in[i]] = true;
    }
    free(is_read);
    size_t kept = 0;
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++)
        if (step->out[0] | step->out[1] | step->out[2]) draft->steps[kept++] = *step;
    draft->step_count = kept;
    return true;
}

static bool copy_tables(FlatTape *tape, const RtFormula *formula, RtError *error) {
    tape->numbers = allocate(formula->number_count, sizeof *tape->numbers, error);
    tape->images = allocate(formula->image_count, sizeof(const FlatTexture *), error);
    if (!tape->numbers || !tape->images) return false;
    for (size_t i = 0; i < formula->number_count; i++)
        tape->numbers[i] = (float)formula->numbers[i];
    for (size_t i = 0; i < formula->image_count; i++) tape->images[i] = &formula->images[i]->flat;
    return true;
}

bool tape_compile(FlatTape *tape, const RtFormula *formula, RtError *error) {
    *tape = (FlatTape){0};
    Draft draft = {.formula = formula, .error = error};
    draft.facts = allocate(formula->term_count, sizeof *draft.facts, error);
    if (!draft.facts) return false;
    find_rounded_terms(&draft);
    bool done = find_branches(&draft) && write_steps(&draft) && drop_unread_steps(&draft) &&
                add_skips(&draft) && allocate_registers(&draft, tape) &&
                copy_tables(tape, formula, error);
    free(draft.facts);
    free(draft.branches);
    free(draft.steps);
    return done;
}

void tape_free(FlatTape *tape) {
    free(tape->steps);
    free(tape->constants);
    free(tape->numbers);
    free((void *)tape->images);
}
