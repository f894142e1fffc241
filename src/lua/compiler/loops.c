/* Loops. A numeric `for` keeps its number in register a, the turns that are
 * left in the next, then its step, and then the copy of the number that the body sees. */
#include "lua/compiler/compiler.h"

/* More than any function has room for. */
#define ENDLESS 1e9

enum { MANY_TURNS = 100 };

static Loop *loop_at(Compiler *c, int start, int end) {
    Loop **place = &c->frame->loops;
    while (*place && (*place)->start != start) place = &(*place)->next;
    if (!*place) {
        *place = NEW(c, Loop, 1);
        **place = (Loop){.start = start, .end = end};
    }
    return *place;
}

/* The loops inside this one have come to an end, so their counts start again. */
void note_turn(Compiler *c, int start, int end, bool is_counted) {
    for (Loop *inner = c->frame->loops; inner; inner = inner->next)
        if (inner->start >= start && inner->end < end) inner->turns = 0;
    if (!is_counted) loop_at(c, start, end)->turns++;
}

const Loop *endless_loop(const CallFrame *frame) {
    const Loop *outermost = NULL;
    for (const Loop *loop = frame->loops; loop; loop = loop->next)
        if (loop->turns >= MANY_TURNS && loop->start <= frame->pc && frame->pc <= loop->end &&
            (!outermost || loop->start < outermost->start))
            outermost = loop;
    return outermost;
}

static double count_turns(Compiler *c, Value start, Value limit, Value step) {
    double stride = known_number(step), span = 0;
    if (stride == 0) refuse(c, "'for' step is zero");
    bool is_whole = is_integer(start) && is_integer(step);
    if (is_known_number(start) && is_known_number(limit)) {
        span = known_number(limit) - known_number(start);
    } else if (!rt_terms_differ_by(c->graph, term_of(c, start), term_of(c, limit), &span)) {
        refuse(c,
               "the length of this loop varies. Loops are written out in full, so give it a bound, "
               "as in 'for i = 1, 20 do if i > n then break end ... end'");
    }
    double turns = fmin(floor(span / stride) + 1, ENDLESS);
    if (is_whole || !is_known_number(start) || turns > 1e6) return isnan(span) ? 0 : turns;
    /* Lua adds floats up, and their rounding decides about the last turn. */
    int count = 0;
    for (double x = known_number(start); count < 2e6; count++) {
        if (!(stride > 0 ? x <= known_number(limit) : x >= known_number(limit))) break;
        x += stride;
    }
    spend(c, (size_t)count / 16);
    return count;
}

static void start_counting(Compiler *c, const Instruction *i, Register *r) {
    Value parts[3];
    for (int part = 0; part < 3; part++) {
        parts[part] = split(c, r[part].value);
        if (!is_number(parts[part])) reject(c, parts[part], "'for' needs a number");
    }
    if (!is_known_number(parts[2]))
        refuse(c, "the step of a loop cannot vary: multiply its counter");
    double turns = count_turns(c, parts[0], parts[1], parts[2]);
    if (!is_integer(parts[2])) parts[0] = number_value(c, float_term(c, parts[0]), false);
    r[0].value = r[3].value = parts[0];
    r[1].value = float_value(turns);
    r[2].value = parts[2];
    int pc = c->frame->pc;
    if (turns < 1) jump(c, pc + i->bx + 2);
    if (turns >= ENDLESS) loop_at(c, pc, pc + i->bx + 1)->turns = MANY_TURNS;
}

static void count_on(Compiler *c, const Instruction *i, Register *r) {
    double turns = split(c, r[1].value).number - 1;
    if (turns < 1) return;
    Value next = arithmetic(c, LUA_OPADD, split(c, r[0].value), split(c, r[2].value));
    r[0].value = r[3].value = next;
    r[1].value = float_value(turns);
    jump(c, c->frame->pc + 1 - i->bx);
}

void execute_loop(Compiler *c, const Instruction *i) {
    Register *r = &c->frame->branch->registers[i->a];
    if (i->op == OP_FORPREP) start_counting(c, i, r);
    if (i->op == OP_FORLOOP) count_on(c, i, r);
    if (i->op == OP_TFORPREP) jump(c, c->frame->pc + 1 + i->bx);
    if (i->op == OP_TFORCALL) {
        Values results = call(c, r[0].value, list_of((Value[]){r[1].value, r[2].value}, 2));
        for (int n = 0; n < i->c; n++) r[4 + n].value = nth(results, n);
    }
    if (i->op == OP_TFORLOOP && !is_nil(settle_exactly(c, r[4].value))) {
        r[2].value = r[4].value;
        jump(c, c->frame->pc + 1 - i->bx);
    }
}
