/* Stock Lua's order of keys follows their hashes, which are seeded from an address. */
#include "lua/interpreter/repeatable.h"
#include <lauxlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef enum { NUMBER, STRING, BOOLEAN, OBJECT } Rank;

typedef struct {
    Rank rank;
    lua_Number number;
    lua_Integer integer; /* parts large integers that are equal as floats */
    const char *text;
    size_t length;
    lua_Integer place; /* in the table that holds the keys themselves */
} Key;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    if (a->rank != b->rank) return ORDER(a->rank, b->rank);
    if (a->rank != STRING)
        return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->integer, b->integer);
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : ORDER(a->length, b->length);
}

static Key key_on_top(lua_State *L, lua_Integer place) {
    Key key = {.rank = OBJECT, .integer = place, .place = place};
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER:
        return (Key){.rank = NUMBER,
                     .number = lua_tonumber(L, -1),
                     .integer = lua_tointeger(L, -1),
                     .place = place};
    case LUA_TBOOLEAN:
        return (Key){.rank = BOOLEAN, .integer = lua_toboolean(L, -1), .place = place};
    case LUA_TSTRING:
        key.rank = STRING;
        key.text = lua_tolstring(L, -1, &key.length);
        return key;
    default: return key;
    }
}

/* Pushes a list of the keys of the table at index 1, in order. */
static void push_sorted_keys(lua_State *L) {
    lua_newtable(L);
    int found = lua_gettop(L);
    lua_Integer count = 0;
    bool is_list = true;
    for (lua_pushnil(L); lua_next(L, 1);) {
        count++;
        is_list = is_list && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
        lua_copy(L, -2, -1);
        lua_rawseti(L, found, count);
    }
    if (is_list) return;
    Key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, found, i + 1);
        keys[i] = key_on_top(L, i + 1);
        lua_pop(L, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, found, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, found);
    lua_pop(L, 1);
}

/* Its upvalues are the keys, and how many it has visited. As in stock Lua, an entry that is
 * cleared during the loop is passed over, and a nil key starts from the beginning. */
static int next_pair(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer place = lua_isnoneornil(L, 2) ? 0 : lua_tointeger(L, lua_upvalueindex(2));
    while (lua_rawgeti(L, lua_upvalueindex(1), ++place) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) {
            lua_pushinteger(L, place);
            lua_replace(L, lua_upvalueindex(2));
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

static int three_results(lua_State *L, int status, lua_KContext context) {
    (void)L;
    (void)status;
    (void)context;
    return 3;
}

int sorted_pairs(lua_State *L) {
    if (lua_gettop(L) > 0 && luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, three_results);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    push_sorted_keys(L);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_pair, 2);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
