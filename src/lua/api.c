#include "lua/bindings.h"

static const char DIRECTOR_KEY = 0;

void api_set_director(lua_State *L, Director *director) {
    lua_pushlightuserdata(L, director);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &DIRECTOR_KEY);
}

void api_open(lua_State *L, Director *director) {
    api_set_director(L, director);
    lua_newtable(L);
    open_vec3(L);
    open_color(L);
    open_ray(L);
    open_image(L);
    open_texture(L);
    open_material(L);
    open_shape(L);
    open_primitives(L);
    open_mesh(L);
    open_model(L);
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

Director *api_director(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &DIRECTOR_KEY);
    Director *director = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!director) raise_error(L, NULL, "rtlua has been closed");
    return director;
}

const Audience *api_audience(lua_State *L) { return director_options(api_director(L))->audience; }
