/* The names of passes, in render's field and in image:pass. */
#include "lua/bindings.h"
#include <string.h>

static RtPass pass_named_at(const Args *args, int field, int slot) {
    lua_State *L = args->L;
    bool is_name = lua_type(L, slot) == LUA_TSTRING;
    const char *given = is_name ? lua_tostring(L, slot) : luaL_typename(L, slot);
    for (RtPass pass = 0; is_name && pass < RT_PASSES; pass++)
        if (strcmp(given, RT_PASS_NAMES[pass]) == 0) return pass;
    raise_error(L, args->signature->name,
                is_name ? "'%s' must name %s, not '%s'" : "'%s' must name %s, not a %s",
                args->signature->fields[field], push_choices(L, RT_PASS_NAMES), given);
}

RtPass arg_pass(const Args *args, int field) {
    return pass_named_at(args, field, arg_slot(args, field));
}

unsigned arg_passes(const Args *args, int field) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    if (!lua_toboolean(L, slot)) return 0;
    if (!lua_istable(L, slot)) return 1U << arg_pass(args, field);
    unsigned passes = 0;
    for (lua_pushnil(L); lua_next(L, slot); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2))
            raise_error(L, args->signature->name,
                        "'%s' must be a list, such as {\"depth\", \"id\"}",
                        args->signature->fields[field]);
        passes |= 1U << pass_named_at(args, field, -1);
    }
    return passes;
}
