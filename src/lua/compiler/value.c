/* Between the compiler's values and Lua's. */
#include "lua/compiler/compiler.h"
#include <string.h>

/* Equal objects get one number, and stay alive for as long as the compiler does. */
static Value pop_object(Compiler *c) {
    lua_State *L = c->L;
    lua_pushvalue(L, -1);
    Value value = {IS_OBJECT, .object = c->object_count + 1};
    if (lua_rawget(L, c->object_numbers) == LUA_TNUMBER) {
        value.object = (int)lua_tointeger(L, -1);
        lua_pop(L, 2);
        return value;
    }
    lua_copy(L, -2, -1);
    lua_rawseti(L, c->objects, ++c->object_count);
    lua_pushinteger(L, value.object);
    lua_rawset(L, c->object_numbers);
    return value;
}

Value pop_value(Compiler *c) {
    lua_State *L = c->L;
    const RtVec3 *v = value_test(L, -1, &VEC3);
    Value value = {0};
    if (v)
        value =
            (Value){IS_VECTOR, .terms = {rt_constant(c->graph, v->x), rt_constant(c->graph, v->y),
                                         rt_constant(c->graph, v->z)}};
    else if (lua_isinteger(L, -1))
        value = integer_value(lua_tointeger(L, -1));
    else if (lua_type(L, -1) == LUA_TNUMBER)
        value = float_value(lua_tonumber(L, -1));
    else if (lua_isboolean(L, -1))
        value = boolean_value(lua_toboolean(L, -1));
    else if (!lua_isnil(L, -1))
        return pop_object(c);
    lua_pop(L, 1);
    return value;
}

static bool is_known_vector(const Compiler *c, Value value, RtVec3 *v) {
    return value.kind == IS_VECTOR && rt_term_is_constant(c->graph, value.terms[0], &v->x) &&
           rt_term_is_constant(c->graph, value.terms[1], &v->y) &&
           rt_term_is_constant(c->graph, value.terms[2], &v->z);
}

bool is_known(const Compiler *c, Value value) {
    return value.kind <= IS_OBJECT || is_known_vector(c, value, &(RtVec3){0});
}

void push_known(Compiler *c, Value value) {
    RtVec3 v;
    switch (value.kind) {
    case IS_BOOLEAN: lua_pushboolean(c->L, value.truth); break;
    case IS_INTEGER: lua_pushinteger(c->L, value.integer); break;
    case IS_FLOAT: lua_pushnumber(c->L, value.number); break;
    case IS_OBJECT: lua_rawgeti(c->L, c->objects, value.object); break;
    default: is_known_vector(c, value, &v) ? (void)push_vec3(c->L, v) : lua_pushnil(c->L);
    }
}

int type_of(Compiler *c, Value value) {
    if (is_number(value)) return LUA_TNUMBER;
    if (value.kind == IS_VECTOR) return LUA_TUSERDATA;
    if (value.kind == IS_TABLE) return LUA_TTABLE;
    if (value.kind == IS_CLOSURE) return LUA_TFUNCTION;
    push_known(c, value);
    int type = lua_type(c->L, -1);
    lua_pop(c->L, 1);
    return type;
}

const char *text_of(Compiler *c, Value value) {
    if (value.kind != IS_OBJECT) return NULL;
    push_known(c, value);
    const char *text = lua_type(c->L, -1) == LUA_TSTRING ? lua_tostring(c->L, -1) : NULL;
    lua_pop(c->L, 1);
    return text;
}

const char *describe(Compiler *c, Value value) {
    if (value.kind == IS_VECTOR) return "a vec3";
    if (value.kind == IS_NIL && value.name)
        return lua_pushfstring(c->L, "nil (there is no '%s')", value.name);
    if (value.kind > IS_OBJECT)
        return lua_pushfstring(c->L, "a %s", lua_typename(c->L, type_of(c, value)));
    push_known(c, value);
    return describe_value(c->L, lua_gettop(c->L));
}

bool is_same(Value a, Value b) {
    if (a.kind != b.kind || a.is_integer != b.is_integer) return false;
    switch (a.kind) {
    case IS_NIL:
    case IS_MISSING: return true;
    case IS_BOOLEAN: return a.truth == b.truth;
    case IS_INTEGER:
    case IS_FLOAT: return a.integer == b.integer; /* bit for bit */
    case IS_OBJECT: return a.object == b.object;
    case IS_NUMBER:
    case IS_VECTOR: return memcmp(a.terms, b.terms, sizeof a.terms) == 0;
    case IS_CHOICE: return a.choice == b.choice;
    case IS_TABLE: return a.table == b.table;
    case IS_CLOSURE: break;
    }
    return a.closure == b.closure;
}

RtTerm term_of(Compiler *c, Value number) {
    return number.kind == IS_NUMBER ? number.terms[0] : rt_constant(c->graph, known_number(number));
}

/* Adding 0 turns -0 into 0, which 1 / x and atan can tell apart. */
RtTerm float_term(Compiler *c, Value number) {
    RtTerm term = term_of(c, number);
    return number.is_integer ? rt_apply(c->graph, RT_OP_ADD, term, 0, 0) : term;
}

Value number_value(Compiler *c, RtTerm term, bool is_integer) {
    double known = 0;
    if (!rt_term_is_constant(c->graph, term, &known))
        return (Value){IS_NUMBER, is_integer, .terms = {term, 0, 0}};
    return is_integer && fabs(known) < 0x1p63 ? integer_value((lua_Integer)known)
                                              : float_value(known);
}

Values one_value(Compiler *c, Value value) {
    Value *copy = NEW(c, Value, 1);
    *copy = value;
    return list_of(copy, 1);
}

bool try_call(lua_State *L, int arguments, int results) {
    int status = lua_pcall(L, arguments, results, 0);
    if (status == LUA_OK) return true;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    if (status == LUA_ERRMEM || strstr(message, "out of memory")) lua_error(L);
    return false;
}

Values ask_lua(Compiler *c, Values arguments) {
    lua_State *L = c->L;
    int before = lua_gettop(L) - 1;
    luaL_checkstack(L, arguments.count + LUA_MINSTACK, NULL);
    for (int i = 0; i < arguments.count; i++) push_known(c, arguments.at[i]);
    if (!try_call(L, arguments.count, LUA_MULTRET)) {
        Value culprit = {0};
        for (int i = 0; i < arguments.count; i++)
            if (arguments.at[i].is_doubtful && culprit.kind != IS_MISSING)
                culprit = arguments.at[i];
        blame(c, culprit, without_line(luaL_tolstring(L, -1, NULL)));
    }
    int count = lua_gettop(L) - before;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    Value *results = NEW(c, Value, count);
    for (int i = count; i-- > 0;) results[i] = pop_value(c);
    return list_of(results, count);
}
