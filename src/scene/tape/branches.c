/* Finds the terms that only one side of a select needs, so that a block in which no point takes
 * that side can skip them.
 *
 * Such a select is not worked out where it stands. Its condition forks a mask in two, and each side
 * is merged into the result under its mask as soon as it is known. Selects within selects merge
 * into the outermost one's result, so a loop with a thousand ways out needs no more registers than
 * a loop with one. */
#include "base/memory.h"
#include "scene/tape/draft.h"

static uint32_t common_branch(const Draft *draft, uint32_t a, uint32_t b) {
    while (a && b && a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = draft->branches[*later].parent;
    }
    return a == b ? a : 0;
}

/* A branch can hold only terms that come after its condition. */
static void note_use(Draft *draft, RtTerm term, uint32_t branch) {
    if (!term_operand_count(&draft->formula->terms[term])) return;
    Facts *facts = &draft->facts[term];
    if (facts->uses++) branch = common_branch(draft, branch, facts->branch);
    while (branch && draft->branches[branch].ready >= term) branch = draft->branches[branch].parent;
    facts->branch = branch;
}

/* Selects on one condition share their branches, as those of a colour's channels do. */
static uint32_t fork_of(Draft *draft, uint32_t parent, RtTerm condition) {
    uint32_t *first = &draft->facts[condition].pairs;
    for (uint32_t fork = *first; fork; fork = draft->branches[fork].next)
        if (draft->branches[fork].parent == parent) return fork;
    RtTerm ready = draft->branches[parent].ready;
    Branch side = {parent, condition, ready > condition ? ready : condition, *first, 0, 0};
    *first = draft->branch_count;
    draft->branches[draft->branch_count++] = side;
    draft->branches[draft->branch_count++] = side;
    return *first;
}

static void place_terms(Draft *draft) {
    const RtFormula *formula = draft->formula;
    for (int i = 0; i < 3; i++) note_use(draft, formula->results[i], 0);
    for (RtTerm at = (RtTerm)formula->term_count; at-- > 0;) {
        const Term *term = &formula->terms[at];
        Facts *facts = &draft->facts[at];
        if (term->kind == RT_OP_SELECT)
            facts->fork = fork_of(draft, facts->branch, term->operands[0]);
        for (int i = 0; i < term_operand_count(term); i++)
            note_use(draft, term->operands[i],
                     facts->fork && i ? facts->fork + (uint32_t)i - 1 : facts->branch);
        draft->branches[facts->branch].cost += step_cost(term->kind);
    }
    for (uint32_t branch = draft->branch_count; branch-- > 1;)
        draft->branches[draft->branches[branch].parent].cost += draft->branches[branch].cost;
}

static bool is_worth_forking(const Draft *draft, uint32_t branch) {
    const Branch *pair = &draft->branches[(branch - 1) | 1];
    return pair[0].cost >= WORTH_SKIPPING || pair[1].cost >= WORTH_SKIPPING;
}

/* Gives the terms of cheap branches to those around them, and the other selects their targets. */
static void keep_costly_branches(Draft *draft) {
    for (RtTerm at = (RtTerm)draft->formula->term_count; at-- > 0;) {
        Facts *facts = &draft->facts[at];
        while (facts->branch && !is_worth_forking(draft, facts->branch))
            facts->branch = draft->branches[facts->branch].parent;
        if (facts->fork && !is_worth_forking(draft, facts->fork)) facts->fork = 0;
        if (!facts->fork || !facts->target) facts->target = at;
        for (uint32_t side = 0; facts->fork && side < 2; side++) {
            Facts *inner = &draft->facts[draft->formula->terms[at].operands[1 + side]];
            if (inner->uses == 1 && inner->branch == facts->fork + side)
                inner->target = facts->target;
        }
    }
}

bool find_branches(Draft *draft) {
    draft->branches = allocate(2 * draft->formula->term_count, sizeof(Branch), draft->error);
    if (!draft->branches) return false;
    draft->branch_count = 1;
    place_terms(draft);
    keep_costly_branches(draft);
    draft->value_count = mask_of(draft, draft->branch_count);
    return true;
}
