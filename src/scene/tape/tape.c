#include "scene/tape/tape.h"
#include "base/memory.h"
#include "scene/tape/builder.h"
#include <stdlib.h>

static void find_rounded_terms(TapeBuilder *builder) {
    for (size_t at = builder->formula->term_count; at-- > 0;) {
        const Term *term = &builder->formula->terms[at];
        bool rounds = term->kind == RT_OP_FLOOR || term->kind == RT_OP_MODULO ||
                      term->kind == RT_OP_REMAINDER || term->kind == RT_OP_EQUAL ||
                      term->kind == RT_OP_NOT || term->kind == RT_OP_HASH;
        bool passes_on = builder->facts[at].is_rounded && step_cost(term->kind) <= 2;
        for (int i = term->kind == RT_OP_SELECT; i < term_operand_count(term); i++)
            builder->facts[term->operands[i]].is_rounded |= rounds || passes_on;
    }
}

static bool drop_unread_steps(TapeBuilder *builder) {
    bool *is_read = allocate(builder->value_count, sizeof *is_read, builder->error);
    if (!is_read) return false;
    for (int i = 0; i < 3; i++) is_read[builder->formula->results[i]] = true;
    for (size_t at = builder->step_count; at-- > 0;) {
        PendingStep *step = &builder->steps[at];
        for (int i = 0; i < 3; i++)
            if (!is_read[step->out[i]]) step->out[i] = 0;
        for (int i = 0; i < 4 && (step->out[0] | step->out[1] | step->out[2]); i++)
            is_read[step->in[i]] = true;
    }
    free(is_read);
    size_t kept = 0;
    for (const PendingStep *step = builder->steps; step < builder->steps + builder->step_count;
         step++)
        if (step->out[0] | step->out[1] | step->out[2]) builder->steps[kept++] = *step;
    builder->step_count = kept;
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
    TapeBuilder builder = {.formula = formula, .error = error};
    builder.facts = allocate(formula->term_count, sizeof *builder.facts, error);
    if (!builder.facts) return false;
    find_rounded_terms(&builder);
    bool done = find_branches(&builder) && write_steps(&builder) && drop_unread_steps(&builder) &&
                add_skips(&builder) && allocate_registers(&builder, tape) &&
                copy_tables(tape, formula, error);
    free(builder.facts);
    free(builder.branches);
    free(builder.steps);
    return done;
}

void tape_free(FlatTape *tape) {
    free(tape->steps);
    free(tape->constants);
    free(tape->numbers);
    free((void *)tape->images);
}
