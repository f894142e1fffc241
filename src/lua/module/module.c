/* `require "rtlua"` in a Lua that is not ours. The state owns the run, and closing it ends that. */
#include "frames/names.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include <string.h>

typedef struct {
    RunOptions options;
    Name name;
    Director *director;
} Run;

/* In the registry: the Run, and the API's table. */
static const char RUN_KEY = 0, API_KEY = 0;

/* Past any metatable, since a host may make it an error to read an unknown global. */
static const char *push_script_in_arg(lua_State *L) {
    lua_pushglobaltable(L);
    lua_pushliteral(L, "arg");
    /* Without a script, arg[0] is the interpreter and nothing comes before it. */
    bool is_known = lua_rawget(L, -2) == LUA_TTABLE && lua_rawgeti(L, -1, -1) != LUA_TNIL &&
                    lua_rawgeti(L, -2, 0) == LUA_TSTRING;
    return is_known ? lua_tostring(L, -1) : NULL;
}

static const char *outermost_file(lua_State *L) {
    const char *file = NULL;
    lua_Debug caller;
    for (int level = 0; lua_getstack(L, level, &caller) && lua_getinfo(L, "S", &caller); level++)
        if (caller.source[0] == '@') file = caller.source + 1;
    return file;
}

static void adopt_script(lua_State *L, Run *run) {
    int top = lua_gettop(L);
    const char *script = push_script_in_arg(L);
    if (!script) script = outermost_file(L);
    if (script && strcmp(script, "-") == 0) script = NULL;
    run->name = name_of_script(script);
    files_lie_beside(L, script);
    lua_settop(L, top);
}

/* After a failure the run goes on, so that its films can be tried again. */
static int finish(lua_State *L) {
    Director *director = api_director(L);
    RtError error;
    if (!director_finish(director, &error)) raise_error(L, "finish", "%s", error.message);
    director_restart(director);
    return 0;
}

/* A finalizer cannot tell whether the script failed. Nor can it raise an error: Lua would make a
 * warning of that, and warnings are off by default. */
static int close_run(lua_State *L) {
    Run *run = lua_touserdata(L, 1);
    if (!run->director) return 0;
    RtError error;
    if (!director_close(run->director, &error)) fprintf(stderr, "rtlua: %s\n", error.message);
    api_set_director(L, NULL);
    director_free(run->director);
    run->director = NULL;
    return 0;
}

/* It is older than every value of the API, so Lua finalizes it after them. */
static Run *push_run(lua_State *L) {
    Run *run = lua_newuserdatauv(L, sizeof *run, 0);
    *run = (Run){.options = {.name = run->name.text,
                             .is_hosted = true,
                             .checkpoint_seconds = USUAL_CHECKPOINT_SECONDS}};
    lua_newtable(L);
    lua_pushcfunction(L, close_run);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return run;
}

/* One that a failed `require` has left is used again. */
static Director *director_of_state(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &RUN_KEY) == LUA_TNIL) {
        adopt_script(L, push_run(L));
        api_set_director(L, NULL); /* makes its entry now, so that closing needs no memory */
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &RUN_KEY);
    }
    Run *run = lua_touserdata(L, -1);
    RtError error;
    if (!run->director) run->director = director_new(&run->options, &error);
    if (!run->director) raise_error(L, "rtlua", "%s", error.message);
    return run->director;
}

__attribute__((visibility("default"))) int luaopen_rtlua(lua_State *L);

int luaopen_rtlua(lua_State *L) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &API_KEY) == LUA_TTABLE) return 1;
    Director *director = director_of_state(L);
    lua_settop(L, 0);
    api_open(L, director);
    lua_pushcfunction(L, finish);
    lua_setfield(L, -2, "finish");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &API_KEY);
    return 1;
}
