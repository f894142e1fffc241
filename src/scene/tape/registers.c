/* Gives each value a row, and writes the finished steps. Skips only go forward, so a register is in
 * use from the first step that writes it to the last that reads it. */
#include "base/memory.h"
#include "scene/tape/builder.h"
#include <stdlib.h>

enum {
    ROW_BYTES = TAPE_POINTS * sizeof(float),
    UNWANTED = RT_INPUTS * ROW_BYTES,
    FIRST_FREE = RT_INPUTS + 1
};

typedef struct {
    Operand operand;
    uint32_t last_use;
    bool is_placed;
} Home;

typedef struct {
    Home *homes;
    uint16_t spare[TAPE_REGISTERS]; /* the last one freed, still in the cache, is taken first */
    uint32_t spare_count, used;
} Allocator;

/* Constants have full rows too, so that no step needs a second form for them. */
static bool place_leaves(const TapeBuilder *builder, Home *homes, FlatTape *tape) {
    const RtFormula *formula = builder->formula;
    static const Term one = {.kind = TERM_CONSTANT, .value = 1};
    size_t constants = 1;
    for (size_t at = 0; at < formula->term_count; at++)
        constants += formula->terms[at].kind == TERM_CONSTANT;
    tape->constants = allocate_aligned(constants, ROW_BYTES, builder->error);
    if (!tape->constants) return false;
    for (Value at = 0; at <= value_one(builder); at++) {
        const Term *term = at == value_one(builder) ? &one : &formula->terms[at];
        if (term->kind == TERM_INPUT) {
            homes[at] = (Home){{term->which * ROW_BYTES, false}, UINT32_MAX, true};
            tape->inputs |= 1U << term->which;
        } else if (term->kind == TERM_CONSTANT) {
            for (int i = 0; i < TAPE_POINTS; i++)
                tape->constants[tape->constant_count][i] = (float)term->value;
            homes[at] = (Home){{tape->constant_count++ * ROW_BYTES, true}, UINT32_MAX, true};
        }
    }
    return true;
}

static void release(Allocator *all, Home *home) {
    all->spare[all->spare_count++] = (uint16_t)(home->operand.offset / ROW_BYTES);
    home->last_use = UINT32_MAX;
}

/* A step reads each vector before it writes it, so a result can take an operand's register. */
static TapeStep place_step(Allocator *all, const PendingStep *from, uint32_t at) {
    TapeStep step = {from->code, {UNWANTED, UNWANTED, UNWANTED}, {{0}}, from->which, from->count};
    for (int i = 0; i < 4; i++) {
        Home *home = &all->homes[from->in[i]];
        step.in[i] = home->operand;
        if (home->last_use == at) release(all, home);
    }
    for (int i = 0; i < 3; i++) {
        Home *home = &all->homes[from->out[i]];
        if (!from->out[i]) continue;
        if (!home->is_placed)
            home->operand.offset =
                (all->spare_count ? all->spare[--all->spare_count] : all->used++) * ROW_BYTES;
        home->is_placed = true;
        step.out[i] = home->operand.offset;
    }
    return step;
}

static bool place_steps(const TapeBuilder *builder, Home *homes, FlatTape *tape) {
    for (uint32_t at = 0; at < builder->step_count; at++)
        for (int i = 0; i < 4; i++) homes[builder->steps[at].in[i]].last_use = at;
    for (int i = 0; i < 3; i++) homes[builder->formula->results[i]].last_use = UINT32_MAX;
    if (!place_leaves(builder, homes, tape)) return false;
    Allocator all = {.homes = homes, .used = FIRST_FREE};
    for (uint32_t at = 0; at < builder->step_count; at++) {
        tape->steps[tape->step_count++] = place_step(&all, &builder->steps[at], at);
        if (all.used > TAPE_REGISTERS)
            return FAIL(
                builder->error,
                "the function keeps too many numbers at once: the limit is %d; combine them as "
                "they are made, and not from a list afterwards",
                TAPE_VALUES);
    }
    for (int i = 0; i < 3; i++) tape->results[i] = homes[builder->formula->results[i]].operand;
    return true;
}

bool allocate_registers(const TapeBuilder *builder, FlatTape *tape) {
    Home *homes = allocate(builder->value_count, sizeof *homes, builder->error);
    tape->steps = allocate(builder->step_count, sizeof *tape->steps, builder->error);
    bool done = homes && tape->steps && place_steps(builder, homes, tape);
    free(homes);
    return done;
}
