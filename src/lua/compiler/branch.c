/* Forking a run at a test that varies, and joining its branches again. */
#include "lua/compiler/compiler.h"
#include <string.h>

static size_t branch_size(const Prototype *prototype) {
    return sizeof(Branch) + (size_t)prototype->register_count * sizeof(Register);
}

Branch *branch_new(Compiler *c, const Prototype *prototype) {
    return compiler_allocate(c, branch_size(prototype));
}

static int depth_of(const Guard *guard) { return guard ? guard->depth : 0; }

static const Guard *guard_with(Compiler *c, const Guard *earlier, RtTerm test, bool holds) {
    Guard *guard = NEW(c, Guard, 1);
    *guard = (Guard){earlier, test, earlier && earlier->newest > test ? earlier->newest : test,
                     holds, depth_of(earlier) + 1};
    return guard;
}

bool guard_knows(Compiler *c, RtTerm test, bool *holds) {
    for (const Guard *guard = c->frame->branch->guard; guard && guard->newest >= test;
         guard = guard->earlier) {
        c->work += guard->depth % 16 == 0;
        *holds = guard->holds;
        if (guard->test == test) return true;
    }
    return false;
}

RtTerm guard_term(Compiler *c, const Guard *guard, const Guard *since) {
    RtTerm all = rt_constant(c->graph, 1);
    for (; guard != since; guard = guard->earlier)
        all = rt_apply(c->graph, RT_OP_SELECT, guard->test, guard->holds ? all : 0,
                       guard->holds ? 0 : all);
    return all;
}

bool decide(Compiler *c, RtTerm test) {
    double known = 0;
    bool holds = false;
    if (rt_term_is_constant(c->graph, test, &known)) return known != 0;
    if (guard_knows(c, test, &holds)) return holds;
    CallFrame *frame = c->frame;
    Branch *branch = frame->branch, *other = branch_new(c, frame->closure->prototype);
    branch->memory.is_shared = true;
    memcpy(other, branch, branch_size(frame->closure->prototype));
    other->pc = frame->pc;
    other->guard = guard_with(c, branch->guard, test, false);
    other->next = frame->forked;
    frame->forked = other;
    branch->guard = guard_with(c, branch->guard, test, true);
    return true;
}

/* Where the ways to two branches part: the guard that they share, and the next one of each. */
typedef struct {
    const Guard *shared, *first_a, *first_b;
} Fork;

static Fork fork_between(const Guard *a, const Guard *b) {
    Fork fork = {0};
    while (a != b) {
        if (!b || (a && a->depth >= b->depth))
            a = (fork.first_a = a)->earlier;
        else
            b = (fork.first_b = b)->earlier;
    }
    fork.shared = a;
    return fork;
}

static int kinship(const Branch *a, const Branch *b) {
    return depth_of(fork_between(a->guard, b->guard).shared);
}

/* Gives `later` the guard of both, and returns the simplest test that tells them apart. It holds
 * for `later` if `*is_later`. */
static RtTerm join_guards(Compiler *c, Branch *later, const Branch *earlier, bool *is_later) {
    Fork fork = fork_between(earlier->guard, later->guard);
    const Guard *a = fork.shared, *first_a = fork.first_a, *first_b = fork.first_b;
    RtTerm test = 0, sides[2];
    if (first_a && first_b && first_a->test == first_b->test && first_a->holds != first_b->holds) {
        test = first_a->test;
        *is_later = first_b->holds;
        sides[first_a->holds] = guard_term(c, earlier->guard, first_a);
        sides[first_b->holds] = guard_term(c, later->guard, first_b);
    } else {
        test = guard_term(c, earlier->guard, a);
        *is_later = false;
        sides[true] = rt_constant(c->graph, 1);
        sides[false] = guard_term(c, later->guard, a);
    }
    RtTerm either = rt_apply(c->graph, RT_OP_SELECT, test, sides[true], sides[false]);
    later->guard =
        rt_term_is_constant(c->graph, either, &(double){0}) ? a : guard_with(c, a, either, true);
    return test;
}

static void join_memory(Compiler *c, RtTerm test, Memory *joined, Memory yes, Memory no) {
    if (yes.cells == no.cells) return;
    int count = yes.count > no.count ? yes.count : no.count;
    *joined = (Memory){NEW(c, Value, count), count, count, false};
    for (int cell = 1; cell < count; cell++) {
        int anchor = (int)cell_get(&c->anchors, cell).integer;
        Value first = cell_get(&yes, cell), second = cell_get(&no, cell);
        if (is_nil(cell_get(&yes, anchor)))
            joined->cells[cell] = second;
        else
            joined->cells[cell] =
                is_nil(cell_get(&no, anchor)) ? first : choose(c, test, first, second);
    }
}

static Value count_of(Values list) {
    return list.true_count ? *list.true_count : integer_value(list.count);
}

static Values join_lists(Compiler *c, RtTerm test, Values yes, Values no) {
    int count = yes.count > no.count ? yes.count : no.count;
    Value *joined = NEW(c, Value, count + 1);
    for (int i = 0; i < count; i++) joined[i] = choose(c, test, nth(yes, i), nth(no, i));
    joined[count] = choose(c, test, count_of(yes), count_of(no));
    return (Values){joined, count, joined[count].kind == IS_CHOICE ? &joined[count] : NULL};
}

static void join(Compiler *c, Branch *later, const Branch *earlier) {
    bool is_later = false;
    RtTerm test = join_guards(c, later, earlier, &is_later);
    const Branch *yes = is_later ? later : earlier, *no = is_later ? earlier : later;
    const Prototype *prototype = c->frame->closure->prototype;
    for (int i = 0; i < prototype->register_count && later->pc < prototype->length; i++) {
        Register first = yes->registers[i], second = no->registers[i];
        later->registers[i] = (Register){choose(c, test, first.value, second.value),
                                         first.cell ? first.cell : second.cell};
    }
    later->open = join_lists(c, test, yes->open, no->open);
    join_memory(c, test, &later->memory, yes->memory, no->memory);
}

/* The closest kin join first, so that a choice needs no other test than the one that parted them.
 * Those that must wait for that are stacked up behind `top`. */
Branch *join_hindmost(Compiler *c) {
    Branch *next = c->frame->waiting, *top = NULL;
    for (int rank = next->rank;;) {
        bool has_next = next && next->rank == rank;
        if (top && top->next && (!has_next || kinship(top->next, top) >= kinship(top, next))) {
            join(c, top->next, top);
            top = top->next;
        } else if (has_next) {
            Branch *after = next->next;
            next->next = top;
            top = next;
            next = after;
        } else {
            c->frame->waiting = next;
            return top;
        }
    }
}

int cell_new(Compiler *c, int anchor) {
    int cell = c->anchors.count ? c->anchors.count : 1;
    cell_set(c, &c->anchors, cell, integer_value(anchor ? anchor : cell));
    if (!anchor) cell_set(c, &c->frame->branch->memory, cell, boolean_value(true));
    return cell;
}

Value cell_get(const Memory *memory, int cell) {
    return cell < memory->count ? memory->cells[cell] : (Value){0};
}

void cell_set(Compiler *c, Memory *memory, int cell, Value value) {
    if (is_same(cell_get(memory, cell), value)) return;
    int count = cell < memory->count ? memory->count : cell + 1;
    if (memory->is_shared || cell >= memory->capacity) {
        int capacity = count + count / 4 + 4;
        Value *cells = NEW(c, Value, capacity);
        if (memory->count) memcpy(cells, memory->cells, (size_t)memory->count * sizeof *cells);
        *memory = (Memory){cells, count, capacity, false};
    }
    memory->count = count;
    memory->cells[cell] = value;
}
