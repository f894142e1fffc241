#include "lua/files.h"
#include "base/path.h"
#include "lua/foresight.h"
#include "lua/stock.h"
#include <lauxlib.h>
#include <string.h>
#include <unistd.h>

/* In the registry: the script's folder, empty or ending in a slash. */
static const char FOLDER_KEY = 0;

const char *push_found_path(lua_State *L, const char *path) {
    if (path[0] != '/' && access(path, F_OK) != 0) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
        lua_pushstring(L, path);
        lua_concat(L, 2);
        if (access(lua_tostring(L, -1), F_OK) == 0) return lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    return lua_pushstring(L, path);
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
    lua_pushcfunction(L, search_module);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}

void files_open(lua_State *L, const char *script) {
    lua_pushlstring(L, script, script ? (size_t)(path_name(script) - script) : 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
    add_searcher(L);
    replace_stock(L, "_G", "dofile", with_found_path);
    replace_stock(L, "_G", "loadfile", with_found_path);
    replace_stock(L, "io", "lines", with_found_path);
    replace_stock(L, "io", "open", open_file);
}
