/* shape:hit(ray). */
#include "lua/bindings.h"

static void release(void *probe) { rt_probe_free(probe); }

static const Type PROBE = {.name = "probe", .release = release};
static const char PROBE_KEY = 0;

/* The state has one, made when it is first needed. */
static RtProbe *probe_of(const Args *args) {
    lua_State *L = args->L;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &PROBE_KEY) == LUA_TUSERDATA) {
        RtProbe *probe = handle_test(L, -1, &PROBE);
        if (probe) return probe;
    }
    RtError error;
    type_register(L, &PROBE);
    void **handle = handle_new(L, &PROBE);
    handle_fill(args, handle, rt_probe_new(&error), &error);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &PROBE_KEY);
    return *handle;
}

static int push_hit(lua_State *L, const RtHit *hit) {
    lua_createtable(L, 0, 4);
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "t");
    push_vec3(L, hit->point);
    lua_setfield(L, -2, "point");
    push_vec3(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushboolean(L, hit->front);
    lua_setfield(L, -2, "front_face");
    return 1;
}

int shape_hit(lua_State *L) {
    static const Signature signature = {"hit", 1, {"ray"}};
    const RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    const Ray *ray = arg_value(&args, 0, &RAY);
    RtHit hit;
    RtError error;
    args_check(&args,
               rt_probe_hit(probe_of(&args), shape, ray->origin, ray->direction, &hit, &error),
               &error);
    if (hit.distance < HUGE_VAL) return push_hit(L, &hit);
    lua_pushnil(L);
    return 1;
}
