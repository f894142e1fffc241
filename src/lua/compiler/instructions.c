/* What each of Lua's instructions does to a branch. lopcodes.h in Lua's source describes them. */
#include "lua/compiler/compiler.h"

/* The number of the metamethod __add. Those of the other operators follow, in lua_arith's order. */
enum { FIRST_OPERATOR_EVENT = 6 };

static Value *at(const Compiler *c, int index) { return &c->frame->branch->registers[index].value; }
static Value constant(const Compiler *c, int index) {
    return c->frame->closure->prototype->constants[index];
}

static Value operand_c(const Compiler *c, const Instruction *i) {
    return i->k ? constant(c, i->c) : *at(c, i->c);
}

static Value upvalue(const Compiler *c, int index) {
    const Upvalue *up = &c->frame->closure->upvalues[index];
    return up->cell ? cell_get(&c->frame->branch->memory, up->cell) : up->value;
}

static void set_upvalue(Compiler *c, int index, Value value) {
    const Closure *closure = c->frame->closure;
    if (!closure->upvalues[index].cell)
        refuse(c,
               "'%s' is outside the function, which runs for many points at once and cannot change "
               "it: declare it 'local' inside",
               closure->prototype->captures[index].name);
    cell_set(c, &c->frame->branch->memory, closure->upvalues[index].cell, value);
}

static Value closure_new(Compiler *c, const Prototype *prototype) {
    Closure *closure = NEW(c, Closure, 1);
    *closure = (Closure){prototype, NEW(c, Upvalue, prototype->capture_count)};
    for (int n = 0; n < prototype->capture_count; n++) {
        const Capture *capture = &prototype->captures[n];
        if (!capture->is_register) {
            closure->upvalues[n] = c->frame->closure->upvalues[capture->index];
            continue;
        }
        Register *local = &c->frame->branch->registers[capture->index];
        if (!local->cell) local->cell = cell_new(c, cell_new(c, 0));
        closure->upvalues[n].cell = local->cell;
    }
    return (Value){IS_CLOSURE, .closure = closure};
}

static void close_registers(Compiler *c, int first) {
    capture_registers(c, first);
    for (int n = first; n < c->frame->closure->prototype->register_count; n++)
        c->frame->branch->registers[n].cell = 0;
}

/* `count` registers from `first`. If it is negative, those up to where the instruction before has
 * left an open list, and then that list. */
static Values list_at(Compiler *c, const Instruction *i, int first, int count) {
    Values open = {0};
    if (count < 0) {
        open = c->frame->branch->open;
        if (open.true_count) open.count = (int)split(c, *open.true_count).integer;
        count = i[-1].a - first;
    }
    Value *values = NEW(c, Value, count + open.count);
    for (int n = 0; n < count + open.count; n++)
        values[n] = n < count ? *at(c, first + n) : open.at[n - count];
    return list_of(values, count + open.count);
}

static void place_list(Compiler *c, Values values, int first, int count) {
    c->frame->branch->open = count < 0 ? values : (Values){0};
    for (int n = 0; n < count; n++) *at(c, first + n) = nth(values, n);
}

static void set_list(Compiler *c, const Instruction *i) {
    Values values = list_at(c, i, i->a + 1, i->b ? i->b : -1);
    lua_Integer before = i->c + (i->k ? (lua_Integer)i[1].ax * 256 : 0);
    for (int n = 0; n < values.count; n++)
        set_field(c, *at(c, i->a), integer_value(before + n + 1), values.at[n]);
}

static void finish(Compiler *c, Values results) {
    close_registers(c, 0);
    c->frame->branch->open = results;
    jump(c, c->frame->closure->prototype->length);
}

/* Each of the many arithmetic instructions is followed by one of three for metamethods, which has
 * the operator and operands as they were written. So only those are compiled. */
static void operate(Compiler *c, const Instruction *i) {
    int operation = i->c - FIRST_OPERATOR_EVENT;
    Value a = *at(c, i->a), b = integer_value(signed_b(i));
    if (i->op != OP_MMBINI) b = i->op == OP_MMBINK ? constant(c, i->b) : *at(c, i->b);
    /* For a number, Lua does x - 0 as x + 0, which differs if x is -0. */
    if (i[-1].op == OP_ADDI && b.integer == 0 && is_number(settle(c, a))) operation = LUA_OPADD;
    Value result = i->k ? arithmetic(c, operation, b, a) : arithmetic(c, operation, a, b);
    *at(c, i[-1].a) = result;
}

static bool is_true(Compiler *c, Value value) { return !is_false(settle_exactly(c, value)); }

static bool outcome_of(Compiler *c, const Instruction *i) {
    Value a = *at(c, i->a), small = integer_value(signed_b(i));
    switch (i->op) {
    case OP_EQ: return compare(c, LUA_OPEQ, a, *at(c, i->b));
    case OP_LT: return compare(c, LUA_OPLT, a, *at(c, i->b));
    case OP_LE: return compare(c, LUA_OPLE, a, *at(c, i->b));
    case OP_EQK: return compare(c, LUA_OPEQ, a, constant(c, i->b));
    case OP_EQI: return compare(c, LUA_OPEQ, a, small);
    case OP_LTI: return compare(c, LUA_OPLT, a, small);
    case OP_LEI: return compare(c, LUA_OPLE, a, small);
    case OP_GTI: return compare(c, LUA_OPLT, small, a);
    case OP_GEI: return compare(c, LUA_OPLE, small, a);
    case OP_TEST: return is_true(c, a);
    default: return is_true(c, *at(c, i->b));
    }
}

static void test(Compiler *c, const Instruction *i) {
    if (outcome_of(c, i) != i->k)
        jump(c, c->frame->pc + 2);
    else if (i->op == OP_TESTSET)
        *at(c, i->a) = *at(c, i->b);
}

static Value concatenation(Compiler *c, const Instruction *i) {
    Value text = *at(c, i->a + i->b - 1);
    for (int n = i->b - 1; n-- > 0;) text = concatenate(c, *at(c, i->a + n), text);
    return text;
}

/* For the instructions that only put a value in register a. */
static Value evaluate(Compiler *c, const Instruction *i) {
    switch (i->op) {
    case OP_MOVE: return *at(c, i->b);
    case OP_LOADI: return integer_value(signed_bx(i));
    case OP_LOADF: return float_value(signed_bx(i));
    case OP_LOADK: return constant(c, i->bx);
    case OP_LOADKX: return constant(c, i[1].ax);
    case OP_LFALSESKIP: jump(c, c->frame->pc + 2); return boolean_value(false);
    case OP_LOADFALSE: return boolean_value(false);
    case OP_LOADTRUE: return boolean_value(true);
    case OP_GETUPVAL: return upvalue(c, i->b);
    case OP_GETTABUP: return get_field(c, upvalue(c, i->b), constant(c, i->c));
    case OP_GETTABLE: return get_field(c, *at(c, i->b), *at(c, i->c));
    case OP_GETI: return get_field(c, *at(c, i->b), integer_value(i->c));
    case OP_GETFIELD: return get_field(c, *at(c, i->b), constant(c, i->c));
    case OP_NEWTABLE: return table_new(c);
    case OP_UNM: return arithmetic(c, LUA_OPUNM, *at(c, i->b), *at(c, i->b));
    case OP_BNOT: return arithmetic(c, LUA_OPBNOT, *at(c, i->b), *at(c, i->b));
    case OP_NOT: return boolean_value(!is_true(c, *at(c, i->b)));
    case OP_LEN: return length_of(c, *at(c, i->b));
    case OP_CONCAT: return concatenation(c, i);
    case OP_CLOSURE: return closure_new(c, &c->frame->closure->prototype->children[i->bx]);
    default: refuse(c, "<close> cannot be used here: leave it out");
    }
}

static void find_method(Compiler *c, const Instruction *i) {
    Value object = *at(c, i->b), method = get_field(c, object, operand_c(c, i));
    *at(c, i->a + 1) = object;
    *at(c, i->a) = method;
}

static void make_call(Compiler *c, const Instruction *i) {
    Values results = call(c, *at(c, i->a), list_at(c, i, i->a + 1, i->b - 1));
    if (i->op == OP_TAILCALL)
        finish(c, results);
    else
        place_list(c, results, i->a, i->c - 1);
}

static void act(Compiler *c, const Instruction *i) {
    switch (i->op) {
    case OP_LOADNIL: place_list(c, (Values){0}, i->a, i->b + 1); break;
    case OP_SETUPVAL: set_upvalue(c, i->b, *at(c, i->a)); break;
    case OP_SETTABUP: set_field(c, upvalue(c, i->a), constant(c, i->b), operand_c(c, i)); break;
    case OP_SETTABLE: set_field(c, *at(c, i->a), *at(c, i->b), operand_c(c, i)); break;
    case OP_SETI: set_field(c, *at(c, i->a), integer_value(i->b), operand_c(c, i)); break;
    case OP_SETFIELD: set_field(c, *at(c, i->a), constant(c, i->b), operand_c(c, i)); break;
    case OP_SETLIST: set_list(c, i); break;
    case OP_SELF: find_method(c, i); break;
    case OP_CLOSE: close_registers(c, i->a); break;
    case OP_JMP: jump(c, c->frame->pc + 1 + jump_length(i)); break;
    case OP_CALL:
    case OP_TAILCALL: make_call(c, i); break;
    case OP_RETURN:
    case OP_RETURN0:
    case OP_RETURN1: finish(c, list_at(c, i, i->a, i->b - 1)); break;
    case OP_VARARG: place_list(c, c->frame->extra, i->a, i->c - 1); break;
    default: *at(c, i->a) = evaluate(c, i);
    }
}

void execute(Compiler *c, const Instruction *i) {
    if ((i->op >= OP_ADDI && i->op < OP_MMBIN) || i->op >= OP_VARARGPREP) return;
    if (i->op >= OP_MMBIN && i->op <= OP_MMBINK)
        operate(c, i);
    else if (i->op >= OP_EQ && i->op <= OP_TESTSET)
        test(c, i);
    else if (i->op >= OP_FORLOOP && i->op <= OP_TFORLOOP)
        execute_loop(c, i);
    else
        act(c, i);
}
