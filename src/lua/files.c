#include "lua/files.h"
#include "base/path.h"
#include "base/stack.h"
#include "lua/bindings.h"
#include "lua/foresight.h"
#include "lua/home.h"
#include "lua/source.h"
#include "lua/stock.h"
#include <lauxlib.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* In the registry: the script's folder, empty or ending in a slash. */
static const char FOLDER_KEY = 0;

typedef struct {
    Scheduler *scheduler;
    const char *path;
    FileUse use;
    bool ok;
    RtError error;
} FileNote;

static void tell_scheduler(void *context) {
    FileNote *note = context;
    note->ok = scheduler_note_file(note->scheduler, note->path, note->use, &note->error);
}

void note_file(lua_State *L, const char *path, FileUse use) {
    FileNote note = {.scheduler = api_scheduler(L), .path = path, .use = use};
    with_ample_stack(tell_scheduler, &note);
    if (!note.ok) raise_error(L, NULL, "%s", note.error.message);
}

static bool is_there(lua_State *L, const char *path) {
    note_file(L, path, FILE_TO_READ);
    return access(path, F_OK) == 0;
}

/* In the working directory or beside the script, and else as it is. */
static const char *push_exact_path(lua_State *L, const char *path) {
    if (!is_there(L, path) && path[0] != '/') {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
        lua_pushstring(L, path);
        lua_concat(L, 2);
        if (is_there(L, lua_tostring(L, -1))) {
            note_file(L, path, FILE_FOUND_ELSEWHERE);
            return lua_tostring(L, -1);
        }
        lua_pop(L, 1);
    }
    return lua_pushstring(L, path);
}

/* False if no file fits. */
static bool find_loosely(lua_State *L, const char *folder, const char *path, char found[PATH_MAX]) {
    PathMatches matches;
    path_match_case(folder, path, &matches);
    if (matches.count > 1)
        raise_error(L, NULL, "'%s' could be '%s' or '%s'", path, matches.first, matches.second);
    memcpy(found, matches.first, PATH_MAX);
    return matches.count == 1;
}

/* As Windows, macOS or a shell would take the path. */
static bool find_as_meant(lua_State *L, const char *path, char found[PATH_MAX]) {
    const char *home = home_in(path);
    if (home) return find_loosely(L, home, path + 1, found);
    if (find_loosely(L, "", path, found)) return true;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
    bool is_found = path[0] != '/' && find_loosely(L, lua_tostring(L, -1), path, found);
    lua_pop(L, 1);
    return is_found;
}

const char *push_found_path(lua_State *L, const char *path) {
    const char *exact = push_exact_path(L, with_home(path).text);
    char found[PATH_MAX];
    if (access(exact, F_OK) == 0) return exact;
    if (strpbrk(path, "\a\b\f\n\r\t\v"))
        raise_error(L, NULL,
                    "the path '%s' holds a line end, a tab or the like (in a string \\ starts an "
                    "escape: write a path with /)",
                    path);
    if (!find_as_meant(L, path, found)) return exact;
    note_file(L, found, FILE_TO_READ);
    note_file(L, exact, FILE_FOUND_ELSEWHERE);
    lua_pop(L, 1);
    return lua_pushstring(L, found);
}

const char *push_output_path(lua_State *L, const char *path) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return lua_pushstring(L, with_home(path).text);
}

/* The file that Lua's own searcher is about to find. Its upvalue is the table `package`. */
static void note_stock_module(lua_State *L) {
    lua_getfield(L, lua_upvalueindex(1), "searchpath");
    lua_pushvalue(L, 1);
    lua_getfield(L, lua_upvalueindex(1), "path");
    if (lua_pcall(L, 2, 1, 0) == LUA_OK && lua_isstring(L, -1))
        note_file(L, lua_tostring(L, -1), FILE_TO_READ);
}

/* Not through package.path, where a folder with ';' or '?' in its name would be misread. */
static int search_module(lua_State *L) {
    static const char *const forms[] = {"%s.lua", "%s/init.lua"};
    const char *stem = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    for (int i = 0; i < 2; i++) {
        const char *path = push_exact_path(L, lua_pushfstring(L, forms[i], stem));
        if (access(path, F_OK) != 0) continue;
        if (source_load_file(L, path, "t") != LUA_OK) return lua_error(L);
        foresee_chunk(L);
        lua_insert(L, -2);
        return 2;
    }
    note_stock_module(L);
    const char *name = lua_pushfstring(L, "%s.lua", stem);
    lua_pushfstring(L, "no file '%s' in the working directory or beside the script%s", name,
                    push_hidden_extension(L, name));
    return 1;
}

/* Stands in for a stock function whose first argument is a file to read. Scripts ask these whether
 * a file is there, so no other spelling will do. */
static int with_found_path(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        push_exact_path(L, lua_tostring(L, 1));
        lua_replace(L, 1);
    }
    return call_stock(L);
}

static int load_file(lua_State *L) {
    bool has_environment = !lua_isnone(L, 3);
    const char *path = luaL_optstring(L, 1, NULL), *mode = luaL_optstring(L, 2, NULL);
    if (source_load_file(L, path ? push_exact_path(L, path) : NULL, mode) != LUA_OK) {
        luaL_pushfail(L);
        lua_insert(L, -2);
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(L, 3);
        if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    }
    return 1;
}

static int count_results(lua_State *L, int status, lua_KContext below) {
    (void)status;
    return lua_gettop(L) - (int)below;
}

static int do_file(lua_State *L) {
    const char *path = luaL_optstring(L, 1, NULL);
    if (source_load_file(L, path ? push_found_path(L, path) : NULL, NULL) != LUA_OK)
        return lua_error(L);
    int below = lua_gettop(L) - 1;
    lua_callk(L, 0, LUA_MULTRET, below, count_results);
    return count_results(L, LUA_OK, below);
}

static int open_file(lua_State *L) {
    const char *mode = luaL_optstring(L, 2, "r");
    if (mode[0] == 'r' && !strchr(mode, '+')) return with_found_path(L);
    if (mode[0] != 'w' && strchr(mode, '+')) note_file(L, luaL_checkstring(L, 1), FILE_TO_READ);
    note_file(L, luaL_checkstring(L, 1), FILE_TO_WRITE);
    return call_stock(L);
}

/* Stands in for a stock function that changes each file that it is given. */
static int change_files(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++)
        if (lua_type(L, i) == LUA_TSTRING) note_file(L, lua_tostring(L, i), FILE_TO_WRITE);
    return call_stock(L);
}

/* Second, right after package.preload. */
static void add_searcher(lua_State *L) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = luaL_len(L, -1); i >= 2; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, search_module, 1);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}

void files_lie_beside(lua_State *L, const char *script) {
    lua_pushlstring(L, script, script ? (size_t)(path_name(script) - script) : 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
}

void files_open(lua_State *L, const char *script) {
    files_lie_beside(L, script);
    add_searcher(L);
    lua_register(L, "dofile", do_file);
    lua_register(L, "loadfile", load_file);
    replace_stock(L, "io", "lines", with_found_path);
    replace_stock(L, "io", "input", with_found_path);
    replace_stock(L, "io", "open", open_file);
    replace_stock(L, "io", "output", change_files);
    replace_stock(L, "os", "remove", change_files);
    replace_stock(L, "os", "rename", change_files);
}
