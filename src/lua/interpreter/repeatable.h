/* Stock Lua differs from run to run in three places, and a picture made with any of them would
 * differ too: between runs, and between the machines of a farm. */
#pragma once

#include <lua.h>

/* Fixes the seed of math.random, sorts the keys of `pairs`, and makes table.sort stable. */
void make_repeatable(lua_State *L);

/* Numbers first, then strings by their bytes, then false and true, then the other keys. */
int sorted_pairs(lua_State *L);
int stable_sort(lua_State *L);
