#include "lua/bindings.h"
#include "lua/effect.h"
#include "lua/meshing.h"
#include "lua/outline.h"

static const char SCHEDULER_KEY = 0;

void api_set_scheduler(lua_State *L, Scheduler *scheduler) {
    lua_pushlightuserdata(L, scheduler);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SCHEDULER_KEY);
}

void api_open(lua_State *L, Scheduler *scheduler) {
    api_set_scheduler(L, scheduler);
    lua_newtable(L);
    open_vec3(L);
    open_color(L);
    open_ray(L);
    open_image(L);
    open_effect(L);
    open_texture(L);
    open_material(L);
    open_shape(L);
    open_primitives(L);
    open_mesh(L);
    open_curves(L);
    open_meshing(L);
    open_scatter(L);
    open_model(L);
    open_outline(L);
    open_sdf(L);
    open_volume(L);
    open_light(L);
    open_sky(L);
    open_camera(L);
    open_render(L);
    open_noise(L);
    open_compiler(L);
    open_builtins(L);
}

Scheduler *api_scheduler(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &SCHEDULER_KEY);
    Scheduler *scheduler = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!scheduler) raise_error(L, NULL, "rtlua has been closed");
    return scheduler;
}

const Observer *api_observer(lua_State *L) { return scheduler_options(api_scheduler(L))->observer; }
