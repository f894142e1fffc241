/* noise.*, as a script calls it. In a compiled function the kernel gives the same values. */
#include "lua/bindings.h"

enum { DEFAULT_OCTAVES = 4, MAX_OCTAVES = 16 };

static int noise_at(lua_State *L, const char *name, RtOperation operation) {
    Signature signature = {name, 1, {"p"}};
    Args args = args_read(L, &signature);
    RtVec3 p = arg_vec3(&args, 0);
    lua_pushnumber(L, rt_operate(operation, p.x, p.y, p.z));
    return 1;
}

static int perlin(lua_State *L) { return noise_at(L, "noise.perlin", RT_OP_PERLIN); }
static int hash(lua_State *L) { return noise_at(L, "noise.hash", RT_OP_HASH); }
static int voronoi(lua_State *L) { return noise_at(L, "noise.voronoi", RT_OP_VORONOI); }
static int cracks(lua_State *L) { return noise_at(L, "noise.cracks", RT_OP_CRACKS); }
static int patches(lua_State *L) { return noise_at(L, "noise.patches", RT_OP_PATCHES); }

/* Each octave is twice as fine as the last and half as strong. It is also shifted, or all would be
 * 0 at the same points. scripts/api_shims.lua has the same steps. */
static int fbm(lua_State *L) {
    static const Signature signature = {"noise.fbm", 2, {"p", "octaves"}};
    Args args = args_read(L, &signature);
    RtVec3 p = arg_vec3(&args, 0);
    lua_Integer octaves =
        arg_given(&args, 1) ? arg_integer(&args, 1, 1, MAX_OCTAVES) : DEFAULT_OCTAVES;
    double sum = 0, strength = 1;
    for (lua_Integer octave = 0; octave < octaves; octave++) {
        sum += strength * rt_operate(RT_OP_PERLIN, p.x, p.y, p.z);
        strength /= 2;
        p = rt_add(rt_scale(p, 2), rt_splat(0.37));
    }
    lua_pushnumber(L, sum / (2 - 2 * strength));
    return 1;
}

void open_noise(lua_State *L) {
    static const luaL_Reg functions[] = {{"perlin", perlin},
                                         {"fbm", fbm},
                                         {"hash", hash},
                                         {"voronoi", voronoi},
                                         {"cracks", cracks},
                                         {"patches", patches},
                                         {0}};
    namespace_new(L, "noise", functions, NULL);
    lua_setfield(L, -2, "noise");
}
