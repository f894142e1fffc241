/* The shape that a function describes. scripts/sdf.lua adds the helpers to this namespace. */
#include "lua/bindings.h"

void open_sdf(lua_State *L) {
    namespace_new(L, "sdf", (const luaL_Reg[]){{0}}, NULL);
    lua_setfield(L, -2, "sdf");
}
