#include "lua/interpreter/os.h"
#include "lua/bindings.h"
#include "lua/stock.h"
#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>

/* A script that exits with success has ended well, and its videos are still to be encoded. */
static int finish_and_exit(lua_State *L) {
    bool success = lua_isboolean(L, 1) ? lua_toboolean(L, 1) : luaL_optinteger(L, 1, 0) == 0;
    RtError error;
    if (success && !scheduler_finish(api_scheduler(L), &error))
        raise_error(L, NULL, "%s", error.message);
    return call_stock(L);
}

static void note_command(lua_State *L) {
    RtError error;
    if (!scheduler_note_command(api_scheduler(L), luaL_checkstring(L, 1), &error))
        raise_error(L, NULL, "%s", error.message);
}

static int open_pipe(lua_State *L) {
    note_command(L);
    return call_stock(L);
}

/* The stock one calls system(), which makes this process deaf to Ctrl-C meanwhile. */
static int execute(lua_State *L) {
    if (lua_isnoneornil(L, 1)) return call_stock(L);
    note_command(L);
    const char *words[] = {"sh", "-c", luaL_checkstring(L, 1), NULL};
    pid_t shell = 0;
    int status = -1;
    fflush(stdout);
    errno = posix_spawn(&shell, "/bin/sh", NULL, NULL, (char *const *)words, environ);
    if (!errno) waitpid(shell, &status, 0);
    return luaL_execresult(L, status);
}

void adapt_os(lua_State *L) {
    replace_stock(L, "os", "exit", finish_and_exit);
    replace_stock(L, "os", "execute", execute);
    replace_stock(L, "io", "popen", open_pipe);
}
