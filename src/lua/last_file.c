#include "lua/last_file.h"
#include "base/file_version.h"

/* The registry has the file's version, with the handle as its user value. */
void *push_last_file(const Args *args, const LastFile *last, const char *path, bool *is_new) {
    lua_State *L = args->L;
    *is_new = lua_rawgetp(L, LUA_REGISTRYINDEX, last) != LUA_TUSERDATA ||
              !file_version_holds(lua_touserdata(L, -1), path);
    if (!*is_new) {
        lua_getiuservalue(L, -1, 1);
        return handle_test(L, -1, last->type);
    }
    FileVersion *version = lua_newuserdatauv(L, sizeof *version, 1);
    *version = file_version(path);
    RtError error;
    void **handle = handle_new(L, last->type);
    handle_fill(args, handle, last->read(path, &error), &error);
    file_version_seal(version, path);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, 1);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, last);
    return *handle;
}
