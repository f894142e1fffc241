#include "lua/script.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/foresight.h"
#include "lua/heap.h"
#include "lua/os.h"
#include "lua/repeatable.h"
#include <lualib.h>
#include <string.h>

static void install_api(lua_State *L, Director *director) {
    api_open(L, director);
    for (lua_pushnil(L); lua_next(L, -2);) lua_setglobal(L, lua_tostring(L, -2));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_insert(L, -2);
    lua_setfield(L, -2, "rtlua");
    lua_pop(L, 1);
}

static void set_arguments(lua_State *L, const Script *script) {
    lua_newtable(L);
    for (int i = 0; i <= script->argument_count; i++) {
        lua_pushstring(L, i ? script->arguments[i - 1] : script->path);
        lua_rawseti(L, -2, i);
    }
    lua_setglobal(L, "arg");
    for (int i = 0; i < script->argument_count; i++) foresee_argument(script->arguments[i]);
}

/* Lua reports a stray byte by its number, which does not tell anyone how it got there. */
static void run_chunk(lua_State *L, int load_status, const Script *script) {
    if (load_status == LUA_ERRSYNTAX && strstr(lua_tostring(L, -1), "near '<\\"))
        lua_pushfstring(
            L,
            "%s (not ASCII: a curly quote or no-break space pasted in, or a file saved as UTF-16?)",
            lua_tostring(L, -1));
    if (load_status != LUA_OK) lua_error(L);
    foresee_chunk(L);
    luaL_checkstack(L, script->argument_count, "too many arguments");
    for (int i = 0; i < script->argument_count; i++) lua_pushstring(L, script->arguments[i]);
    lua_call(L, script->argument_count, 0);
}

static void tell_line(lua_State *L, lua_Debug *running) {
    lua_getinfo(L, "Sl", running);
    if (script_file(running))
        lua_pushfstring(L, "%s:%d: ", script_file(running), running->currentline);
    else
        push_script_line(L);
    api_audience(L)->on_line(api_audience(L)->context, lua_tostring(L, -1));
    lua_pop(L, 1);
}

static int run_protected(lua_State *L) {
    const Script *script = lua_touserdata(L, 1);
    const char *file = script->path && strcmp(script->path, "-") != 0 ? script->path : NULL;
    luaL_openlibs(L);
    make_repeatable(L);
    files_open(L, file);
    adapt_os(L);
    install_api(L, lua_touserdata(L, 2));
    set_arguments(L, script);
    if (api_audience(L))
        lua_sethook(L, tell_line, LUA_MASKCOUNT, 20000); /* coroutines inherit it */
    /* Text only: Lua does not check bytecode, so a damaged file could crash it. */
    if (script->code)
        run_chunk(L,
                  luaL_loadbufferx(L, script->code, strlen(script->code), "=(command line)", "t"),
                  script);
    if (script->path) run_chunk(L, luaL_loadfilex(L, file, "t"), script);
    return 0;
}

typedef struct {
    bool on, in_line;
} Warnings;

/* As in stock Lua, warn() is silent until warn("@on"). */
static void show_warning(void *context, const char *text, int goes_on) {
    Warnings *warnings = context;
    if (!warnings->in_line && !goes_on && text[0] == '@')
        warnings->on = strcmp(text, "@on") == 0 || (warnings->on && strcmp(text, "@off") != 0);
    else if (warnings->on)
        fprintf(stderr, "%s%s%s", warnings->in_line ? "" : "Lua warning: ", text,
                goes_on ? "" : "\n");
    warnings->in_line = goes_on;
}

bool script_run(const Script *script, Director *director, RtError *error) {
    Heap heap = {0};
    lua_State *L = lua_newstate(heap_resize, &heap);
    if (!L) {
        heap_free(&heap);
        return FAIL(error, "out of memory");
    }
    Warnings warnings = {0};
    lua_setwarnf(L, show_warning, &warnings);
    lua_pushcfunction(L, add_script_line);
    lua_pushcfunction(L, run_protected);
    lua_pushlightuserdata(L, (void *)script);
    lua_pushlightuserdata(L, director);
    bool ok = lua_pcall(L, 2, 0, 1) == LUA_OK || FAIL(error, "%s", lua_tostring(L, -1));
    lua_close(L);
    heap_free(&heap);
    return ok;
}
