/* Finds the terms that only one side of a select needs, so that a block in which no point takes
 * that side can skip them.
 *
 * Such a select is not worked out where it stands. Its condition forks a mask in two, and each side
 * is merged into the result under its mask as soon as it is known. Selects within selects merge
 * into the outermost one's result, so a loop with a thousand ways out needs no more registers than
 * a loop with one. */
#include "base/memory.h"
#include "scene/tape/builder.h"

static uint32_t common_branch(const TapeBuilder *builder, uint32_t a, uint32_t b) {
    while (a && b && a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = builder->branches[*later].parent;
    }
    return a == b ? a : 0;
}

/* A branch can hold only terms that come after its condition. */
static void note_use(TapeBuilder *builder, RtTerm term, uint32_t branch) {
    if (!term_operand_count(&builder->formula->terms[term])) return;
    Facts *facts = &builder->facts[term];
    if (facts->uses++) branch = common_branch(builder, branch, facts->branch);
    while (branch && builder->branches[branch].ready >= term)
        branch = builder->branches[branch].parent;
    facts->branch = branch;
}

/* Selects on one condition share their branches, as those of a colour's channels do. */
static uint32_t fork_of(TapeBuilder *builder, uint32_t parent, RtTerm condition) {
    uint32_t *first = &builder->facts[condition].pairs;
    for (uint32_t fork = *first; fork; fork = builder->branches[fork].next)
        if (builder->branches[fork].parent == parent) return fork;
    RtTerm ready = builder->branches[parent].ready;
    Branch side = {parent, condition, ready > condition ? ready : condition, *first, 0, 0};
    *first = builder->branch_count;
    builder->branches[builder->branch_count++] = side;
    builder->branches[builder->branch_count++] = side;
    return *first;
}

static void place_terms(TapeBuilder *builder) {
    const RtFormula *formula = builder->formula;
    for (int i = 0; i < 3; i++) note_use(builder, formula->results[i], 0);
    for (RtTerm at = (RtTerm)formula->term_count; at-- > 0;) {
        const Term *term = &formula->terms[at];
        Facts *facts = &builder->facts[at];
        if (term->kind == RT_OP_SELECT)
            facts->fork = fork_of(builder, facts->branch, term->operands[0]);
        for (int i = 0; i < term_operand_count(term); i++)
            note_use(builder, term->operands[i],
                     facts->fork && i ? facts->fork + (uint32_t)i - 1 : facts->branch);
        builder->branches[facts->branch].cost += step_cost(term->kind);
    }
    for (uint32_t branch = builder->branch_count; branch-- > 1;)
        builder->branches[builder->branches[branch].parent].cost += builder->branches[branch].cost;
}

static bool is_worth_forking(const TapeBuilder *builder, uint32_t branch) {
    const Branch *pair = &builder->branches[(branch - 1) | 1];
    return pair[0].cost >= WORTH_SKIPPING || pair[1].cost >= WORTH_SKIPPING;
}

/* Gives the terms of cheap branches to those around them, and the other selects their targets. */
static void keep_costly_branches(TapeBuilder *builder) {
    for (RtTerm at = (RtTerm)builder->formula->term_count; at-- > 0;) {
        Facts *facts = &builder->facts[at];
        while (facts->branch && !is_worth_forking(builder, facts->branch))
            facts->branch = builder->branches[facts->branch].parent;
        if (facts->fork && !is_worth_forking(builder, facts->fork)) facts->fork = 0;
        if (!facts->fork || !facts->target) facts->target = at;
        for (uint32_t side = 0; facts->fork && side < 2; side++) {
            Facts *inner = &builder->facts[builder->formula->terms[at].operands[1 + side]];
            if (inner->uses == 1 && inner->branch == facts->fork + side)
                inner->target = facts->target;
        }
    }
}

bool find_branches(TapeBuilder *builder) {
    builder->branches = allocate(2 * builder->formula->term_count, sizeof(Branch), builder->error);
    if (!builder->branches) return false;
    builder->branch_count = 1;
    place_terms(builder);
    keep_costly_branches(builder);
    builder->value_count = mask_of(builder, builder->branch_count);
    return true;
}
