/* Several Lua states in one process, each with the module. Takes the module's file. */
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdlib.h>

/* Under a white sky, a convex ball shows its albedo. */
static const char SCENE[] =
    "local rt, albedo = require 'rtlua', ...\n"
    "local ball = rt.sphere({0, 0, -2}, 1, rt.material.lambertian(function() return albedo end))\n"
    "local picture = rt.render {world = ball, background = 1, width = 32, output = false}\n"
    "assert(math.abs(picture:get(16, 9).x - albedo) < 0.01)\n";

/* It is older than the module, so it is finalized later. */
static const char LATECOMER[] =
    "late = setmetatable({}, {__gc = function()\n"
    "  local _, problem = pcall(require('rtlua').render, {width = 1, output = false})\n"
    "  if not tostring(problem):find('has been closed') then os.exit(1) end\n"
    "end})\n";

static void run(lua_State *L, const char *code, double argument) {
    if (luaL_loadstring(L, code) == LUA_OK) {
        lua_pushnumber(L, argument);
        if (lua_pcall(L, 1, 0, 0) == LUA_OK) return;
    }
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    exit(EXIT_FAILURE);
}

static lua_State *state_new(const char *module) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    lua_getglobal(L, "package");
    lua_pushstring(L, module);
    lua_setfield(L, -2, "cpath");
    run(L, LATECOMER, 0);
    return L;
}

static void *render_and_close(void *L) {
    run(L, SCENE, 0.25);
    lua_close(L);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    lua_State *L = state_new(argv[1]);
    pthread_t other;
    if (pthread_create(&other, NULL, render_and_close, state_new(argv[1]))) return EXIT_FAILURE;
    run(L, SCENE, 0.75);
    pthread_join(other, NULL);
    render_and_close(L);
    render_and_close(state_new(argv[1]));
    return EXIT_SUCCESS;
}
