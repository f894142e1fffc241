/* The functions that the compiler knows by itself. scripts/shims.lua builds the rest from them. */
#include "lua/compiler/compiler.h"

/* Names the call in the user's code, which may have come here by way of a shim. */
static _Noreturn void reject_argument(Compiler *c, Value value, const char *need) {
    const CallFrame *frame = c->frame;
    while (frame->caller && !frame->closure->prototype->file) frame = frame->caller;
    reject(c, value,
           lua_pushfstring(c->L, "'%s' needs %s", frame->callee ? frame->callee : "?", need));
}

static Value number_at(Compiler *c, Values arguments, int i) {
    Value value = settle(c, nth(arguments, i));
    if (!is_number(value)) reject_argument(c, value, "a number");
    return value;
}

static Value vector_at(Compiler *c, Values arguments, int i) {
    Value value = settle(c, nth(arguments, i)), vector = {.kind = IS_VECTOR};
    if (!to_vector(c, &c->frame->branch->memory, value, vector.terms))
        reject_argument(c, value, "a vec3");
    return vector;
}

static Values one_text(Compiler *c, const char *text) {
    lua_pushstring(c->L, text);
    return one_value(c, pop_value(c));
}

static Values of_one(Compiler *c, RtOperation operation, Values arguments) {
    Value x = number_at(c, arguments, 0);
    bool whole = operation == RT_OP_FLOOR || (operation == RT_OP_ABS && is_integer(x));
    RtTerm term = rt_apply(c->graph, operation, whole ? term_of(c, x) : float_term(c, x), 0, 0);
    return one_value(c, number_value(c, term, whole));
}

static Values of_two(Compiler *c, RtOperation operation, Values arguments) {
    Value a = number_at(c, arguments, 0), b = number_at(c, arguments, 1);
    bool whole = operation != RT_OP_ATAN && is_integer(a) && is_integer(b);
    RtTerm first = whole ? term_of(c, a) : float_term(c, a),
           second = whole ? term_of(c, b) : float_term(c, b);
    return one_value(c, number_value(c, rt_apply(c->graph, operation, first, second, 0), whole));
}

static Values of_point(Compiler *c, RtOperation operation, Values arguments) {
    Value p = vector_at(c, arguments, 0);
    RtTerm term = rt_apply(c->graph, operation, p.terms[0], p.terms[1], p.terms[2]);
    return one_value(c, number_value(c, term, false));
}

static Values make_vector(Compiler *c, Values arguments) {
    Value vector = {.kind = IS_VECTOR};
    for (int i = 0; i < 3; i++) vector.terms[i] = float_term(c, number_at(c, arguments, i));
    return one_value(c, vector);
}

static Values as_vector(Compiler *c, Values arguments) {
    return one_value(c, vector_at(c, arguments, 0));
}

static Values sample(Compiler *c, Values arguments) {
    Value p = vector_at(c, arguments, 1), n = vector_at(c, arguments, 2),
          color = {.kind = IS_VECTOR};
    RtTerm u = float_term(c, number_at(c, arguments, 3)),
           v = float_term(c, number_at(c, arguments, 4));
    push_known(c, settle(c, nth(arguments, 0)));
    rt_sample(
        c->graph, handle_test(c->L, -1, &TEXTURE),
        (RtTerm[]){p.terms[0], p.terms[1], p.terms[2], n.terms[0], n.terms[1], n.terms[2], u, v},
        color.terms);
    return one_value(c, color);
}

static Values type(Compiler *c, Values arguments) {
    return one_text(c, lua_typename(c->L, type_of(c, settle_exactly(c, nth(arguments, 0)))));
}

static Values number_type(Compiler *c, Values arguments) {
    Value x = settle_exactly(c, nth(arguments, 0));
    return one_text(c, !is_number(x) ? NULL : is_integer(x) ? "integer" : "float");
}

static Values select_from(Compiler *c, Values arguments) {
    Value which = split(c, nth(arguments, 0));
    if (text_of(c, which)) return one_value(c, integer_value(arguments.count - 1));
    if (!is_known_number(which)) refuse(c, "the index of 'select' cannot vary: use a table");
    double first =
        known_number(which) < 0 ? arguments.count + known_number(which) : known_number(which);
    if (!(first >= 1)) refuse(c, "the index of 'select' is out of range");
    int skipped = (int)fmin(first, arguments.count);
    return list_of(arguments.at + skipped, arguments.count - skipped);
}

static Values set_metatable(Compiler *c, Values arguments) {
    Value table = settle(c, nth(arguments, 0)), metatable = settle(c, nth(arguments, 1));
    if (table.kind != IS_TABLE || type_of(c, metatable) != LUA_TTABLE)
        refuse(c, "setmetatable needs a table that is made in the function, and a metatable");
    cell_set(c, &c->frame->branch->memory, table.table->anchor, metatable);
    return one_value(c, table);
}

/* A table of the script's with all the keys that this one may have. */
static Values skeleton(Compiler *c, Values arguments) {
    Value table = settle(c, nth(arguments, 0));
    if (type_of(c, table) != LUA_TTABLE) reject(c, table, "'pairs' needs a table");
    return one_value(c, table.kind == IS_TABLE ? table.table->cells : table);
}

static const char *message_in(Compiler *c, Values arguments) {
    const char *message = text_of(c, nth(arguments, 0));
    return message ? message : "the function raises an error";
}

static Values fail(Compiler *c, Values arguments) {
    blame(c, (Value){.is_doubtful = true}, message_in(c, arguments));
}

/* For a value out of range, which a point of the check may have and none of the shape. */
static Values give_up(Compiler *c, Values arguments) { abandon(c, message_in(c, arguments)); }

/* It is either one of the graph's operations, which `apply` reads the arguments for, or has a
 * function of its own. */
struct Primitive {
    const char *library, *name;
    Values (*apply)(Compiler *c, RtOperation operation, Values arguments);
    RtOperation operation;
    Values (*compile)(Compiler *c, Values arguments);
};

Values call_primitive(Compiler *c, const Primitive *primitive, Values arguments) {
    return primitive->apply ? primitive->apply(c, primitive->operation, arguments)
                            : primitive->compile(c, arguments);
}

/* Those without a library are for scripts/shims.lua alone. */
static const Primitive PRIMITIVES[] = {
    {"math", "abs", of_one, .operation = RT_OP_ABS},
    {"math", "floor", of_one, .operation = RT_OP_FLOOR},
    {"math", "sqrt", of_one, .operation = RT_OP_SQRT},
    {"math", "exp", of_one, .operation = RT_OP_EXP},
    {"math", "sin", of_one, .operation = RT_OP_SIN},
    {"math", "cos", of_one, .operation = RT_OP_COS},
    {"math", "tan", of_one, .operation = RT_OP_TAN},
    {"math", "asin", of_one, .operation = RT_OP_ASIN},
    {"math", "acos", of_one, .operation = RT_OP_ACOS},
    {"math", "fmod", of_two, .operation = RT_OP_REMAINDER},
    {"math", "type", .compile = number_type},
    {"noise", "perlin", of_point, .operation = RT_OP_PERLIN},
    {"noise", "hash", of_point, .operation = RT_OP_HASH},
    {"noise", "voronoi", of_point, .operation = RT_OP_VORONOI},
    {"noise", "cracks", of_point, .operation = RT_OP_CRACKS},
    {"noise", "patches", of_point, .operation = RT_OP_PATCHES},
    {"_G", "type", .compile = type},
    {"_G", "select", .compile = select_from},
    {"_G", "setmetatable", .compile = set_metatable},
    {"_G", "error", .compile = fail},
    {NULL, "log", of_one, .operation = RT_OP_LOG},
    {NULL, "log2", of_one, .operation = RT_OP_LOG2},
    {NULL, "log10", of_one, .operation = RT_OP_LOG10},
    {NULL, "atan", of_two, .operation = RT_OP_ATAN},
    {NULL, "min", of_two, .operation = RT_OP_MIN},
    {NULL, "max", of_two, .operation = RT_OP_MAX},
    {NULL, "vector", .compile = make_vector},
    {NULL, "as_vector", .compile = as_vector},
    {NULL, "give_up", .compile = give_up},
    {NULL, "sample", .compile = sample},
    {NULL, "skeleton", .compile = skeleton},
};

static int only_a_name(lua_State *L) { return luaL_error(L, "this runs only in the compiler"); }

/* The API is at the slot `api`. */
static void push_function_for(lua_State *L, int api, const Primitive *primitive) {
    if (!primitive->library) {
        lua_pushnil(L);
        lua_pushcclosure(L, only_a_name, 1); /* a closure, so that it equals no other */
        lua_pushvalue(L, -1);
        lua_setfield(L, api + 1, primitive->name);
        return;
    }
    if (lua_getfield(L, api, primitive->library) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_getglobal(L, primitive->library);
    }
    lua_getfield(L, -1, primitive->name);
    lua_remove(L, -2);
}

void open_library(lua_State *L) {
    int api = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, COMPILER_LIBRARY);
    luaL_getsubtable(L, -1, "shims");
    for (size_t i = 0; i < sizeof PRIMITIVES / sizeof *PRIMITIVES; i++) {
        push_function_for(L, api, &PRIMITIVES[i]);
        lua_pushlightuserdata(L, (void *)&PRIMITIVES[i]);
        lua_rawset(L, -3);
    }
    lua_settop(L, api);
}
