/* Stock table.sort draws pivots from the clock, so equal items land in any order. This is a merge
 * sort between two scratch tables, and an error in the comparison leaves the list as it was. */
#include "lua/interpreter/repeatable.h"
#include <lauxlib.h>
#include <limits.h>
#include <stdbool.h>

/* Stack slots. */
enum { LIST = 1, LESS, FROM, TO, LEFT_ITEM, RIGHT_ITEM };

static bool right_comes_first(lua_State *L) {
    if (lua_isnil(L, LESS)) return lua_compare(L, RIGHT_ITEM, LEFT_ITEM, LUA_OPLT);
    lua_pushvalue(L, LESS);
    lua_pushvalue(L, RIGHT_ITEM);
    lua_pushvalue(L, LEFT_ITEM);
    lua_call(L, 2, 1);
    return lua_toboolean(L, -1);
}

static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
    lua_Integer left = start, right = middle;
    for (lua_Integer out = start; out < end; out++) {
        lua_rawgeti(L, FROM, left);
        lua_rawgeti(L, FROM, right);
        bool take_right = left == middle || (right < end && right_comes_first(L));
        lua_settop(L, take_right ? RIGHT_ITEM : LEFT_ITEM);
        lua_rawseti(L, TO, out);
        lua_settop(L, TO);
        *(take_right ? &right : &left) += 1;
    }
}

static lua_Integer smaller(lua_Integer a, lua_Integer b) { return a < b ? a : b; }

static void copy_items(lua_State *L, int from, int to, lua_Integer count) {
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, from, i);
        lua_seti(L, to, i);
    }
}

int stable_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, LESS)) luaL_checktype(L, LESS, LUA_TFUNCTION);
    lua_Integer count = luaL_len(L, LIST);
    if (count < 2) return 0;
    luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
    lua_settop(L, LESS);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    copy_items(L, LIST, FROM, count);
    lua_Integer end = count + 1;
    for (lua_Integer run = 1; run < count; run *= 2) {
        for (lua_Integer start = 1; start < end; start += 2 * run)
            merge(L, start, smaller(start + run, end), smaller(start + 2 * run, end));
        lua_insert(L, FROM);
    }
    copy_items(L, FROM, LIST, count);
    return 0;
}
