#include "lua/files.h"
#include "base/path.h"
#include "lua/bindings.h"
#include "lua/foresight.h"
#include "lua/stock.h"
#include <lauxlib.h>
#include <string.h>
#include <unistd.h>

/* In the registry: the script's folder, empty or ending in a slash. */
static const char FOLDER_KEY = 0;

void note_file(lua_State *L, const char *path, FileUse use) {
    const Audience *audience = api_audience(L);
    if (audience) audience->on_file(audience->context, path, use);
}

static bool is_there(lua_State *L, const char *path) {
    note_file(L, path, FILE_TO_READ);
    return access(path, F_OK) == 0;
}

const char *push_found_path(lua_State *L, const char *path) {
    if (!is_there(L, path) && path[0] != '/') {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
        lua_pushstring(L, path);
        lua_concat(L, 2);
        if (is_there(L, lua_tostring(L, -1))) return lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    return lua_pushstring(L, path);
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
        const char *path = push_found_path(L, lua_pushfstring(L, forms[i], stem));
        if (access(path, F_OK) != 0) continue;
        if (luaL_loadfilex(L, path, "t") != LUA_OK) return lua_error(L);
        foresee_chunk(L);
        lua_insert(L, -2);
        return 2;
    }
    if (api_audience(L)) note_stock_module(L);
    lua_pushfstring(L, "no file '%s.lua' in the working directory or beside the script", stem);
    return 1;
}

/* Stands in for a stock function whose first argument is a file to read. */
static int with_found_path(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        push_found_path(L, lua_tostring(L, 1));
        lua_replace(L, 1);
    }
    return call_stock(L);
}

static int open_file(lua_State *L) {
    const char *mode = luaL_optstring(L, 2, "r");
    if (mode[0] == 'r' && !strchr(mode, '+')) return with_found_path(L);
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
    replace_stock(L, "_G", "dofile", with_found_path);
    replace_stock(L, "_G", "loadfile", with_found_path);
    replace_stock(L, "io", "lines", with_found_path);
    replace_stock(L, "io", "input", with_found_path);
    replace_stock(L, "io", "open", open_file);
    replace_stock(L, "io", "output", change_files);
    replace_stock(L, "os", "remove", change_files);
    replace_stock(L, "os", "rename", change_files);
}
