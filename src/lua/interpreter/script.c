#include "lua/interpreter/script.h"
#include "base/memory.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/foresight.h"
#include "lua/interpreter/heap.h"
#include "lua/interpreter/os.h"
#include "lua/interpreter/repeatable.h"
#include "lua/source.h"
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

/* Lua instructions between two calls of a hook. Coroutines inherit hooks. */
enum { HOOK_INTERVAL = 20000 };

typedef struct {
    bool on, in_line;
} Warnings;

struct Interpreter {
    lua_State *L;
    const Script *script;
    Scheduler *scheduler;
    Heap heap;
    Warnings warnings;
};

static void install_api(lua_State *L, Scheduler *scheduler) {
    api_open(L, scheduler);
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

static void run_chunk(lua_State *L, int load_status, const Script *script) {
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
    api_observer(L)->on_line(api_observer(L)->context, lua_tostring(L, -1));
    lua_pop(L, 1);
}

/* After Ctrl-C it fails at every instruction, so that a loop around pcall ends too. */
static void stop_if_cancelled(lua_State *L, lua_Debug *running) {
    (void)running;
    bool is_cancelled = interrupt_requested(scheduler_options(api_scheduler(L))->interrupt);
    lua_sethook(L, stop_if_cancelled, LUA_MASKCOUNT, is_cancelled ? 1 : HOOK_INTERVAL);
    if (is_cancelled) raise_error(L, NULL, "interrupted");
}

static const char *file_of(const Script *script) {
    return script->path && strcmp(script->path, "-") != 0 ? script->path : NULL;
}

static int set_up(lua_State *L) {
    const Interpreter *interpreter = lua_touserdata(L, 1);
    luaL_openlibs(L);
    make_repeatable(L);
    files_open(L, file_of(interpreter->script));
    adapt_os(L);
    install_api(L, interpreter->scheduler);
    set_arguments(L, interpreter->script);
    if (api_observer(L)) lua_sethook(L, tell_line, LUA_MASKCOUNT, HOOK_INTERVAL);
    if (scheduler_options(interpreter->scheduler)->has_prompt)
        lua_sethook(L, stop_if_cancelled, LUA_MASKCOUNT, HOOK_INTERVAL);
    return 0;
}

/* Text only: Lua does not check bytecode, so a damaged file could crash it. */
static int run_script(lua_State *L) {
    const Script *script = lua_touserdata(L, 1);
    if (file_of(script) && !api_observer(L)) note_file(L, script->path, FILE_TO_READ);
    if (script->code)
        run_chunk(L, source_load(L, script->code, strlen(script->code), "=(command line)", "t"),
                  script);
    if (script->path) run_chunk(L, source_load_file(L, file_of(script), "t"), script);
    return 0;
}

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

bool interpreter_call(Interpreter *interpreter, lua_CFunction function, void *context,
                      RtError *error) {
    lua_State *L = interpreter->L;
    lua_pushcfunction(L, add_script_line);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, context);
    bool ok = lua_pcall(L, 1, 0, 1) == LUA_OK || FAIL(error, "%s", lua_tostring(L, -1));
    lua_settop(L, 0);
    return ok;
}

Interpreter *interpreter_new(const Script *script, Scheduler *scheduler, RtError *error) {
    Interpreter *interpreter = allocate(1, sizeof *interpreter, error);
    if (!interpreter) return NULL;
    *interpreter = (Interpreter){.script = script, .scheduler = scheduler};
    interpreter->L = lua_newstate(heap_resize, &interpreter->heap);
    if (interpreter->L) lua_setwarnf(interpreter->L, show_warning, &interpreter->warnings);
    if (interpreter->L ? interpreter_call(interpreter, set_up, interpreter, error)
                       : FAIL(error, "out of memory"))
        return interpreter;
    interpreter_free(interpreter);
    return NULL;
}

void interpreter_free(Interpreter *interpreter) {
    if (!interpreter) return;
    if (interpreter->L) lua_close(interpreter->L);
    heap_free(&interpreter->heap);
    free(interpreter);
}

bool interpreter_run_script(Interpreter *interpreter, RtError *error) {
    return interpreter_call(interpreter, run_script, (void *)interpreter->script, error);
}

bool script_run(const Script *script, Scheduler *scheduler, RtError *error) {
    Interpreter *interpreter = interpreter_new(script, scheduler, error);
    bool ok = interpreter && interpreter_run_script(interpreter, error);
    interpreter_free(interpreter);
    return ok;
}
