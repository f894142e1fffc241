/* The two functions of Lua's `os` that would get in the way of a run. */
#pragma once

#include <lua.h>

void adapt_os(lua_State *L);
