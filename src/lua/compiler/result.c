/* From what a function returns, in whichever of a colour's forms, to three terms. */
#include "lua/compiler/compiler.h"

static bool is_pending(Value value) { return value.kind == IS_CHOICE && !value.choice->result; }

/* For a choice whose sides are not pending. */
static void join_sides(Compiler *c, const Memory *memory, Choice *choice, bool is_color) {
    Result yes = result_of(c, memory, choice->yes, is_color),
           no = result_of(c, memory, choice->no, is_color);
    Result *both = NEW(c, Result, 1);
    *both = yes.exists ? yes : no;
    for (int i = 0; i < 3 && yes.exists && no.exists; i++)
        both->channels[i] =
            rt_apply(c->graph, RT_OP_SELECT, choice->test, yes.channels[i], no.channels[i]);
    both->fault = rt_apply(c->graph, RT_OP_SELECT, choice->test, yes.fault, no.fault);
    choice->result = both;
}

/* Not by recursion: a loop nests choices as deep as it is long. */
static Result of_choice(Compiler *c, const Memory *memory, Value top, bool is_color) {
    if (!is_pending(top)) return *top.choice->result;
    Value *path = NEW(c, Value, top.choice->depth);
    path[0] = top;
    for (int last = 0; last >= 0;) {
        Choice *choice = path[last].choice;
        Value side = is_pending(choice->yes) ? choice->yes : choice->no;
        if (is_pending(side)) {
            path[++last] = side;
        } else {
            join_sides(c, memory, choice, is_color);
            last--;
        }
    }
    return *top.choice->result;
}

static bool is_hex_color(Compiler *c, Value value, RtTerm channels[3]) {
    RtVec3 color;
    push_known(c, value);
    bool is_color = lua_type(c->L, -1) == LUA_TSTRING && to_color(c->L, -1, &color);
    lua_pop(c->L, 1);
    if (is_color) push_vec3(c->L, color);
    return is_color && to_vector(c, NULL, pop_value(c), channels);
}

Result result_of(Compiler *c, const Memory *memory, Value value, bool is_color) {
    if (value.kind == IS_CHOICE) return of_choice(c, memory, value, is_color);
    if (value.is_doubtful && is_false(value))
        return (Result){.fault = rt_constant(c->graph, value.kind != IS_MISSING)};
    Result result = {.exists = true};
    if (is_number(value))
        result.channels[0] = result.channels[1] = result.channels[2] = term_of(c, value);
    else if (!is_color || !(to_vector(c, memory, value, result.channels) ||
                            is_hex_color(c, value, result.channels)))
        refuse(c, "the function must return %s, not %s",
               is_color ? "a color or a number" : "a number",
               value.kind == IS_NIL && !value.name ? "nothing" : describe(c, value));
    return result;
}
