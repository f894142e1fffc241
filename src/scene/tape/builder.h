/* A tape while it is being compiled. */
#pragma once

#include "scene/formula/formula.h"

/* A term, or with a number past the last term's, something that the compiler has added. As a step's
 * result, 0 stands for one that is not wanted. */
typedef uint32_t Value;

/* The points for which a term is needed. Branch 0 has all of them. The others come in pairs, where
 * a condition holds and then where it does not, and they come after the branch that they divide. */
typedef struct {
    uint32_t parent;
    RtTerm condition;
    RtTerm ready;        /* the last of its own condition and of those around it */
    uint32_t next;       /* another pair with the same condition, or 0 */
    uint32_t cost;       /* of all that is within it */
    uint32_t step_count; /* its own, so far */
} Branch;

/* What is known of a term. */
typedef struct {
    uint32_t uses;
    uint32_t branch;
    uint32_t fork;   /* of a select whose sides are worth skipping: the first of their branches */
    uint32_t pairs;  /* of a condition: the first pair that it makes */
    RtTerm target;   /* of such a select: the term that its sides are merged into */
    bool is_rounded; /* it leads to a floor or the like, where its last digit can matter */
    uint32_t shared; /* 1 more than the last step with several results that it is an operand of */
} Facts;

typedef struct {
    uint32_t code, branch;
    Value out[3], in[4];
    uint32_t which, count;
} PendingStep;

typedef struct {
    const RtFormula *formula;
    Facts *facts;
    Branch *branches;
    uint32_t branch_count;
    PendingStep *steps;
    size_t step_count, step_room;
    Value value_count;
    bool failed; /* for want of memory */
    RtError *error;
} TapeBuilder;

/* The values after the terms are the constant 1, and then the masks. */
static inline Value value_one(const TapeBuilder *builder) {
    return (Value)builder->formula->term_count;
}
static inline Value mask_of(const TapeBuilder *builder, uint32_t branch) {
    return value_one(builder) + 1 + branch;
}

/* In cheap steps, roughly. */
uint32_t step_cost(uint32_t code);

/* A fork and its merges are a few steps more than a select, and a skip may be mispredicted. */
enum { WORTH_SKIPPING = 12 };

bool branch_encloses(const TapeBuilder *builder, uint32_t outer, uint32_t inner);

/* Sets `failed` if there is no room. */
void add_step(TapeBuilder *builder, PendingStep step);

/* The passes, in order. Each has a file of its own. */
bool find_branches(TapeBuilder *builder);
bool write_steps(TapeBuilder *builder);
bool add_skips(TapeBuilder *builder);
bool allocate_registers(const TapeBuilder *builder, FlatTape *tape);

/* For write_steps: the steps that one term, or one fork, takes. */
void write_term(TapeBuilder *builder, RtTerm at);
void write_fork(TapeBuilder *builder, uint32_t fork);
