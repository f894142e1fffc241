/* shape:hit(ray). */
#include "lua/hit.h"

static void release(void *probe) { rt_probe_free(probe); }

static const Type PROBE = {.name = "probe", .release = release};
static const char PROBE_KEY = 0;

RtProbe *probe_of(const Args *args) {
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

/* `material` is the slot of a handle to the hit's. */
static int push_hit(lua_State *L, const RtHit *hit, int material) {
    lua_createtable(L, 0, 8);
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "t");
    push_vec3(L, hit->point);
    lua_setfield(L, -2, "point");
    push_vec3(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushboolean(L, hit->front);
    lua_setfield(L, -2, "front_face");
    lua_pushnumber(L, hit->u);
    lua_setfield(L, -2, "u");
    lua_pushnumber(L, hit->v);
    lua_setfield(L, -2, "v");
    if (hit->tag >= 0) {
        lua_pushinteger(L, hit->tag);
        lua_setfield(L, -2, "tag");
    }
    if (!hit->material) return 1;
    lua_pushvalue(L, material);
    lua_setfield(L, -2, "material");
    return 1;
}

int shape_hit(lua_State *L) {
    static const Signature signature = {"hit", 1, {"ray"}};
    const RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    const Ray *ray = arg_value(&args, 0, &RAY);
    RtProbe *probe = probe_of(&args);
    /* Made first, since any allocation may run a finalizer that sends the probe another ray. */
    void **material = handle_new(L, &MATERIAL);
    RtHit hit;
    RtError error;
    args_check(&args, rt_probe_hit(probe, shape, ray->origin, ray->direction, &hit, &error),
               &error);
    *material = rt_material_retain(hit.material);
    if (hit.distance < HUGE_VAL) return push_hit(L, &hit, lua_gettop(L));
    lua_pushnil(L);
    return 1;
}
