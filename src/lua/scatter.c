/* shape:scatter(count). */
#include "lua/hit.h"
#include "lua/meshing.h"

static const char RANDOM_KEY = 0;

void open_scatter(lua_State *L) {
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "random");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &RANDOM_KEY);
    lua_pop(L, 1);
}

/* math.random(0) has all its bits random. */
static uint64_t draw_seed(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &RANDOM_KEY);
    lua_pushinteger(L, 0);
    lua_call(L, 1, 1);
    return (uint64_t)lua_tointeger(L, -1);
}

int shape_scatter(lua_State *L) {
    static const Signature signature = {"scatter", 1, {"count"}};
    const RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    int count = (int)arg_integer(&args, 0, 0, RT_MAX_SCATTER);
    RtSurfacePoint *points = lua_newuserdatauv(L, (size_t)count * sizeof *points, 0);
    uint64_t seed = draw_seed(L);
    RtError error;
    args_check(&args, rt_shape_scatter(probe_of(&args), shape, seed, points, (size_t)count, &error),
               &error);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(L, 0, 2);
        push_vec3(L, points[i].point);
        lua_setfield(L, -2, "point");
        push_vec3(L, points[i].normal);
        lua_setfield(L, -2, "normal");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}
