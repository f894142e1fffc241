/* A host may run Lua on a small C stack (base/stack.h). */
#pragma once

#include <lua.h>

/* Calls `function` with all the values on Lua's stack, and returns as it does. It may raise. */
int call_with_ample_stack(lua_State *L, lua_CFunction function);

/* As lua_call. */
void call_pushed_with_ample_stack(lua_State *L, int arguments, int results);
