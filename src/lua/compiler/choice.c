/* Values that depend on the way that a point took. Most are never read, so they become terms only
 * when they are. */
#include "lua/compiler/compiler.h"

static int depth_of(Value value) { return value.kind == IS_CHOICE ? value.choice->depth : 0; }

static Value side_of(Value value, RtTerm test, bool holds) {
    if (value.kind == IS_CHOICE && value.choice->test == test)
        return holds ? value.choice->yes : value.choice->no;
    value.is_doubtful = !is_unknown_name(value);
    return value;
}

Value choose(Compiler *c, RtTerm test, Value yes, Value no) {
    if (is_same(yes, no)) return yes;
    Choice *choice = NEW(c, Choice, 1);
    *choice = (Choice){test, side_of(yes, test, true), side_of(no, test, false),
                       .depth = 1 + (depth_of(yes) > depth_of(no) ? depth_of(yes) : depth_of(no))};
    return (Value){IS_CHOICE, .choice = choice};
}

static bool has_gap(Value value) {
    return value.kind == IS_MISSING || (value.kind == IS_CHOICE && value.choice->has_gap);
}

static bool can_blend(Value value) { return is_number(value) || value.kind == IS_VECTOR; }

/* Nil if they cannot be one value. */
static Value blend_pair(Compiler *c, RtTerm test, Value yes, Value no) {
    if (yes.kind == IS_MISSING && can_blend(no)) return no;
    if (no.kind == IS_MISSING && can_blend(yes)) return yes;
    if (is_number(yes) && is_number(no)) {
        bool whole = is_integer(yes) && is_integer(no);
        RtTerm first = whole ? term_of(c, yes) : float_term(c, yes),
               second = whole ? term_of(c, no) : float_term(c, no);
        return number_value(c, rt_apply(c->graph, RT_OP_SELECT, test, first, second), whole);
    }
    if (yes.kind != IS_VECTOR || no.kind != IS_VECTOR) return (Value){0};
    for (int i = 0; i < 3; i++)
        yes.terms[i] = rt_apply(c->graph, RT_OP_SELECT, test, yes.terms[i], no.terms[i]);
    return yes;
}

static bool is_untried(Value value) { return value.kind == IS_CHOICE && !value.choice->is_tried; }

static Value blended(Value value) {
    return value.kind != IS_CHOICE || is_nil(value.choice->blend) ? value : value.choice->blend;
}

/* Each choice after its sides. Not by recursion: a loop nests them as deep as it is long. */
Value blend(Compiler *c, Value value) {
    if (!is_untried(value)) return blended(value);
    value.choice->outer = NULL;
    for (Choice *choice = value.choice; choice;) {
        Value side = is_untried(choice->yes) ? choice->yes : choice->no;
        if (is_untried(side)) {
            side.choice->outer = choice;
            choice = side.choice;
            continue;
        }
        choice->blend = blend_pair(c, choice->test, blended(choice->yes), blended(choice->no));
        choice->has_gap = has_gap(choice->yes) || has_gap(choice->no);
        choice->is_tried = true;
        choice = choice->outer;
    }
    return blended(value);
}

static Value narrow(Compiler *c, Value value, bool minds_gaps) {
    while (value.kind == IS_CHOICE) {
        const Choice *choice = value.choice;
        bool holds = false;
        spend(c, 1);
        if (!guard_knows(c, choice->test, &holds)) {
            Value one = blend(c, value);
            if (one.kind != IS_CHOICE && !(minds_gaps && choice->has_gap)) return one;
            bool skips =
                !minds_gaps && (choice->yes.kind == IS_MISSING || choice->no.kind == IS_MISSING);
            holds = skips ? choice->no.kind == IS_MISSING : decide(c, choice->test);
        }
        value = holds ? choice->yes : choice->no;
    }
    return value;
}

Value settle(Compiler *c, Value value) { return narrow(c, value, false); }
Value settle_exactly(Compiler *c, Value value) { return narrow(c, value, true); }

Value split(Compiler *c, Value value) {
    for (; value.kind == IS_CHOICE; spend(c, 1))
        value = decide(c, value.choice->test) ? value.choice->yes : value.choice->no;
    return value;
}
