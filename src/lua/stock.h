/* Standing in for a function of Lua's own library. */
#pragma once

#include <lua.h>

/* `library` is a global table's name, or "_G". The stock function becomes the upvalue. */
static inline void replace_stock(lua_State *L, const char *library, const char *name,
                                 lua_CFunction replacement) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/* As plain C, on the same stack, so that it keeps its name in errors and can yield. The stock
 * function must have no upvalues of its own. */
static inline int call_stock(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }
