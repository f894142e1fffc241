/* `require "rtlua"` in a Lua that is not ours. */
#include "lua/ample_stack.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/module/run.h"
#include <errno.h>
#include <string.h>

/* In the registry: a userdata that points to the HostedRun, and the API's table. */
static const char RUN_KEY = 0, API_KEY = 0;

/* Past any metatable, since a host may make it an error to read an unknown global. */
static bool push_arg(lua_State *L) {
    lua_pushglobaltable(L);
    lua_pushliteral(L, "arg");
    return lua_rawget(L, -2) == LUA_TTABLE;
}

/* The program is called lua, lua5.4 or the like, and this is the state that runs its script. */
static bool is_stock_lua(lua_State *L) {
    const char *program = program_invocation_short_name;
    return strncmp(program, "lua", 3) == 0 && !program[3 + strspn(program + 3, "0123456789.-")] &&
           push_arg(L);
}

/* Without a script, arg[0] is the interpreter and nothing comes before it. */
static const char *push_script_in_arg(lua_State *L) {
    bool is_known =
        push_arg(L) && lua_rawgeti(L, -1, -1) != LUA_TNIL && lua_rawgeti(L, -2, 0) == LUA_TSTRING;
    return is_known ? lua_tostring(L, -1) : NULL;
}

/* Stock Lua's options lie below arg[0] if that is a script, and else above it. */
static bool has_option(lua_State *L, const char *option) {
    int top = lua_gettop(L), step = push_script_in_arg(L) ? -1 : 1;
    bool is_found = false;
    push_arg(L);
    for (int i = step; !is_found && lua_rawgeti(L, -1, i) == LUA_TSTRING; i += step) {
        is_found = strncmp(lua_tostring(L, -1), option, strlen(option)) == 0;
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    return is_found;
}

/* Whether an error shows in the exit status. It does not at stock Lua's prompt, nor in code that
 * stock Lua reads from standard input for want of a script. */
static bool status_tells_failure(lua_State *L) {
    return is_stock_lua(L) && !has_option(L, "-i") &&
           (has_option(L, "-e") || push_script_in_arg(L));
}

static const char *outermost_file(lua_State *L) {
    const char *file = NULL;
    lua_Debug caller;
    for (int level = 0; lua_getstack(L, level, &caller) && lua_getinfo(L, "S", &caller); level++)
        if (caller.source[0] == '@') file = caller.source + 1;
    return file;
}

static HostedRun *run_for_script(lua_State *L) {
    const char *script = push_script_in_arg(L);
    if (!script) script = outermost_file(L);
    if (script && strcmp(script, "-") == 0) script = NULL;
    files_lie_beside(L, script);
    RtError error;
    HostedRun *run = hosted_run_new(name_of_script(script), status_tells_failure(L), &error);
    if (!run) raise_error(L, "rtlua", "%s", error.message);
    return run;
}

/* After a failure the run goes on, so that its videos can be tried again. */
static int finish_run(lua_State *L) {
    Scheduler *scheduler = api_scheduler(L);
    RtError error;
    if (!scheduler_finish(scheduler, &error)) raise_error(L, "finish", "%s", error.message);
    scheduler_restart(scheduler);
    return 0;
}

static int finish(lua_State *L) { return call_with_ample_stack(L, finish_run); }

static int close_run(lua_State *L) {
    HostedRun **run = lua_touserdata(L, 1);
    if (!*run) return 0;
    api_set_scheduler(L, NULL);
    hosted_run_close(*run);
    *run = NULL;
    return 0;
}

/* It is older than every value of the API, so Lua finalizes it after them. */
static void push_owner(lua_State *L) {
    *(HostedRun **)lua_newuserdatauv(L, sizeof(HostedRun *), 0) = NULL;
    lua_newtable(L);
    lua_pushcfunction(L, close_run);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
}

/* One that a failed `require` has left is used again. */
static Scheduler *scheduler_of_state(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &RUN_KEY) == LUA_TNIL) {
        push_owner(L);
        api_set_scheduler(L, NULL); /* makes its entry now, so that closing needs no memory */
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &RUN_KEY);
    }
    HostedRun **run = lua_touserdata(L, -1);
    if (!*run) *run = run_for_script(L);
    return (*run)->scheduler;
}

__attribute__((visibility("default"))) int luaopen_rtlua(lua_State *L);

int luaopen_rtlua(lua_State *L) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &API_KEY) == LUA_TTABLE) return 1;
    Scheduler *scheduler = scheduler_of_state(L);
    lua_settop(L, 0);
    api_open(L, scheduler);
    lua_pushcfunction(L, finish);
    lua_setfield(L, -2, "finish");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &API_KEY);
    return 1;
}
