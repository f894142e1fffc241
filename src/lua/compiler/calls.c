/* Calls. A Lua function is run in place. For one in C, the library that scripts/shims.lua fills in
 * says what to do. */
#include "lua/compiler/compiler.h"

const Closure *closure_of(Compiler *c, Value function) {
    lua_State *L = c->L;
    if (function.kind == IS_CLOSURE) return function.closure;
    lua_rawgeti(L, c->closures, function.object);
    Closure *closure = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (closure) return closure;
    push_known(c, function);
    const Prototype *prototype = read_prototype(c);
    closure = NEW(c, Closure, 1);
    *closure = (Closure){prototype, NEW(c, Upvalue, prototype->capture_count)};
    for (int i = 0; lua_getupvalue(L, -1, i + 1); i++) {
        Value *value = &closure->upvalues[i].value;
        *value = pop_value(c);
        if (value->kind == IS_NIL || value->kind == IS_OBJECT)
            value->name = prototype->captures[i].name;
    }
    lua_pushlightuserdata(L, closure);
    lua_rawseti(L, c->closures, function.object);
    lua_pop(L, 1);
    return closure;
}

/* A captured local lives in its register, and in its cell only while other functions run. */
void capture_registers(Compiler *c, int first) {
    Branch *branch = c->frame->branch;
    for (int i = first; i < c->frame->closure->prototype->register_count; i++) {
        const Register *local = &branch->registers[i];
        if (local->cell) cell_set(c, &branch->memory, local->cell, local->value);
    }
}

static Values call_lua(Compiler *c, Value function, Values arguments) {
    Branch *branch = c->frame->branch;
    capture_registers(c, 0);
    const Branch *end = run(c, closure_of(c, function), arguments, branch);
    if (!end) abandon(c, NULL);
    branch->memory = end->memory;
    for (int i = 0; i < c->frame->closure->prototype->register_count; i++) {
        Register *local = &branch->registers[i];
        if (local->cell) local->value = cell_get(&branch->memory, local->cell);
    }
    return end->open;
}

/* Pushes what one of the library's tables has for the function. */
static int push_entry(Compiler *c, const char *table, Value function) {
    lua_getfield(c->L, c->library, table);
    push_known(c, function);
    return lua_rawget(c->L, -2);
}

/* Lua itself can answer if the function has no effects, and all arguments are known. */
static bool try_in_lua(Compiler *c, Value function, bool has_shim, Values *list) {
    if (push_entry(c, "pure", function) == LUA_TNIL) return false;
    Value *known = NEW(c, Value, list->count);
    for (int i = 0; i < list->count; i++) {
        known[i] = has_shim ? list->at[i] : split(c, list->at[i]);
        if (!is_known(c, known[i])) return false;
    }
    push_known(c, function);
    *list = ask_lua(c, list_of(known, list->count));
    for (int i = 0; i < list->count; i++) spend_on(c, list->at[i]);
    return true;
}

static Values call_object(Compiler *c, Value object, Values arguments) {
    Value method = metafield(c, object, "__call");
    if (type_of(c, method) != LUA_TFUNCTION || object.kind == IS_VECTOR)
        reject(c, object, "a call needs a function");
    Value *all = NEW(c, Value, arguments.count + 1);
    for (int i = 0; i <= arguments.count; i++) all[i] = i ? arguments.at[i - 1] : object;
    if (method.kind == IS_OBJECT && object.kind == IS_OBJECT) method.name = object.name;
    return call(c, method, list_of(all, arguments.count + 1));
}

Values call(Compiler *c, Value function, Values arguments) {
    function = settle(c, function);
    if (function.kind == IS_OBJECT && function.name) c->frame->callee = function.name;
    if (function.kind == IS_CLOSURE) return call_lua(c, function, arguments);
    if (type_of(c, function) != LUA_TFUNCTION) return call_object(c, function, arguments);
    int shim_type = push_entry(c, "shims", function);
    const Primitive *primitive = lua_touserdata(c->L, -1);
    Value shim = primitive ? (Value){0} : pop_value(c);
    if (try_in_lua(c, function, shim_type != LUA_TNIL, &arguments)) return arguments;
    if (primitive) return call_primitive(c, primitive, arguments);
    if (shim_type == LUA_TFUNCTION) return call_lua(c, shim, arguments);
    push_known(c, function);
    if (!lua_iscfunction(c->L, -1)) return call_lua(c, function, arguments);
    const char *name = function.name ? function.name : "this function";
    if (push_entry(c, "pure", function) != LUA_TNIL)
        refuse(c,
               "'%s' cannot be given a number that varies, or a table that is made in the function",
               name);
    const char *advice = push_entry(c, "advice", function) == LUA_TSTRING
                             ? lua_tostring(c->L, -1)
                             : "call it before the function, and use its result";
    refuse(c, "'%s' cannot run inside the tracer: %s", name, advice);
}
