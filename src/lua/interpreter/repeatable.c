#include "lua/interpreter/repeatable.h"
#include "lua/stock.h"

/* Without an argument, the stock function (the upvalue) would take its seed from the clock. */
static int seed_random(lua_State *L) {
    if (lua_gettop(L) == 0) lua_pushinteger(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

void make_repeatable(lua_State *L) {
    replace_stock(L, "math", "randomseed", seed_random);
    replace_stock(L, "table", "sort", stable_sort);
    replace_stock(L, "_G", "pairs", sorted_pairs);
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "randomseed");
    lua_call(L, 0, 0);
    lua_pop(L, 1);
}
