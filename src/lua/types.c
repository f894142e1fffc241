#include "lua/types.h"
#include "lua/errors.h"

/* A namespace keeps its constants in this field of its metatable, where assignment cannot reach. */
static const char CONSTANTS[] = "constants";

/* Each type's metatable is in the registry, under the Type's address. A userdata starts with that
 * address too, which is much quicker to test than the metatable. */
typedef struct {
    const Type *type;
    double value[];
} Tagged;

void *value_new(lua_State *L, const Type *type, size_t size) {
    Tagged *tagged = lua_newuserdatauv(L, sizeof *tagged + size, 0);
    tagged->type = type;
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return tagged->value;
}

void *value_test(lua_State *L, int index, const Type *type) {
    Tagged *tagged = lua_touserdata(L, index);
    return tagged && lua_rawlen(L, index) > sizeof *tagged && tagged->type == type ? tagged->value
                                                                                   : NULL;
}

void **handle_new(lua_State *L, const Type *type) {
    void **handle = value_new(L, type, sizeof *handle);
    *handle = NULL;
    return handle;
}

void account_for(lua_State *L, size_t bytes) {
    if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024) + 1);
}

void *handle_test(lua_State *L, int index, const Type *type) {
    void **handle = value_test(L, index, type);
    return handle ? *handle : NULL;
}

/* The metamethods below have the Type as their first upvalue, and its members as their second:
 * a function for each method, and a number for each field. */

static const Type *own_type(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static int collect(lua_State *L) {
    void **handle = value_test(L, 1, own_type(L));
    own_type(L)->release(*handle);
    *handle = NULL;
    return 0;
}

/* One object may have several handles, as a texture does that is read from a material. */
static int hold_the_same(lua_State *L) {
    lua_pushboolean(L, handle_test(L, 1, own_type(L)) == handle_test(L, 2, own_type(L)));
    return 1;
}

static void offer_keys(lua_State *L, Suggestion *suggestion, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) suggestion_offer(suggestion, lua_tostring(L, -2));
}

/* Whether the key in slot 2 is in the table at `index`, whose value is then pushed. */
static bool push_entry(lua_State *L, int index) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, index) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

/* `material = material.metal(...)` in a loop: the second time round, the table is gone. */
static void check_namespace_not_taken(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "rtlua") != LUA_TTABLE || lua_getfield(L, -1, name) != LUA_TTABLE)
        return;
    int namespace = lua_gettop(L);
    if (luaL_getmetafield(L, namespace, CONSTANTS) != LUA_TTABLE ||
        !(push_entry(L, namespace) || push_entry(L, namespace + 1)))
        return;
    raise_error(L, name,
                "'%s' here is one %s value and has no '%s': a variable has taken the name (as in "
                "'%s = ...'), so rename it",
                name, name, lua_tostring(L, 2), name);
}

static int get_member(lua_State *L) {
    const Type *type = own_type(L);
    lua_pushvalue(L, 2);
    int kind = lua_rawget(L, lua_upvalueindex(2));
    if (kind == LUA_TNUMBER) type->push_field(L, value_test(L, 1, type), (int)lua_tointeger(L, -1));
    if (kind != LUA_TNIL) return 1;
    check_namespace_not_taken(L, type->name);
    Suggestion suggestion = {.typed = luaL_tolstring(L, 2, NULL)};
    offer_keys(L, &suggestion, lua_upvalueindex(2));
    raise_unknown_field(L, type->name, &suggestion);
}

static int refuse_change(lua_State *L) {
    const char *name = own_type(L)->name, *key = luaL_tolstring(L, 2, NULL);
    if (own_type(L) == &MATERIAL)
        raise_error(L, name, "'%s' cannot be set: make a copy, with :with{%s = ...}", key, key);
    raise_error(L, name, "'%s' cannot be set: make a new %s instead", key, name);
}

static int refuse_call(lua_State *L) {
    lua_Debug call;
    bool named = lua_getstack(L, 0, &call) && lua_getinfo(L, "n", &call) && call.name;
    const char *name = named ? call.name : own_type(L)->name;
    raise_error(L, NULL,
                "'%s' is no longer a constructor but a value (%s): a variable has taken its name "
                "(as in '%s = %s(...)'), so rename the variable",
                name, own_type(L)->name, name, name);
}

/* Stock Lua would add an address, which differs from run to run. */
static int show_name(lua_State *L) {
    lua_pushstring(L, own_type(L)->name);
    return 1;
}

static void push_members(lua_State *L, const Type *type) {
    lua_newtable(L);
    if (type->methods) luaL_setfuncs(L, type->methods, 0);
    for (int i = 0; type->fields && type->fields[i]; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, type->fields[i]);
    }
}

void type_register(lua_State *L, const Type *type) {
    const luaL_Reg common[] = {{"__index", get_member},
                               {"__newindex", refuse_change},
                               {"__call", refuse_call},
                               {"__tostring", show_name},
                               {type->release ? "__gc" : NULL, collect},
                               {"__eq", hold_the_same},
                               {0}};
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)type);
    push_members(L, type);
    luaL_setfuncs(L, common, 2);
    if (type->metamethods) luaL_setfuncs(L, type->metamethods, 0);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    /* Hidden, so that the metamethods above only ever get a value of their own type. */
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__metatable");
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

/* These two have the namespace's name as their first upvalue, and its constants as their second. */

static int get_constant(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    if (push_entry(L, lua_upvalueindex(2))) return 1;
    Suggestion suggestion = {.typed = luaL_tolstring(L, 2, NULL)};
    offer_keys(L, &suggestion, 1);
    offer_keys(L, &suggestion, lua_upvalueindex(2));
    raise_unknown_field(L, lua_tostring(L, lua_upvalueindex(1)), &suggestion);
}

/* A script may add names of its own, such as vec3.reflect. */
static int set_unless_constant(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    if (push_entry(L, lua_upvalueindex(2)))
        raise_error(L, lua_tostring(L, lua_upvalueindex(1)), "'%s' is a constant and cannot be set",
                    lua_tostring(L, 2));
    lua_rawset(L, 1);
    return 0;
}

void namespace_new(lua_State *L, const char *name, const luaL_Reg *functions,
                   lua_CFunction constructor) {
    const luaL_Reg access[] = {{"__index", get_constant}, {"__newindex", set_unless_constant}, {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    if (constructor) {
        lua_pushcfunction(L, constructor);
        lua_setfield(L, -2, "__call");
    }
    lua_pushstring(L, name);
    luaL_getsubtable(L, -2, CONSTANTS);
    luaL_setfuncs(L, access, 2);
    lua_setmetatable(L, -2);
}

void namespace_set_constant(lua_State *L, const char *name) {
    luaL_getmetafield(L, -2, CONSTANTS);
    lua_insert(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

bool is_namespace(lua_State *L, int index) {
    if (!lua_istable(L, index) || luaL_getmetafield(L, index, "__index") == LUA_TNIL) return false;
    bool is_ours = lua_tocfunction(L, -1) == get_constant;
    lua_pop(L, 1);
    return is_ours;
}

bool push_hidden_names(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "__index") == LUA_TNIL) return false;
    lua_CFunction getter = lua_tocfunction(L, -1);
    if (getter == get_member || getter == get_constant) {
        lua_getupvalue(L, -1, 2);
        lua_remove(L, -2);
    }
    if (lua_istable(L, -1)) return true;
    lua_pop(L, 1);
    return false;
}
