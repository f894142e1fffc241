#include "lua/interpreter/statement.h"
#include <lauxlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
    bool is_unfinished;
} Statement;

/* Pushes the function, or else a message. */
static bool load_between(lua_State *L, const char *before, Statement *statement,
                         const char *after) {
    static const char at_end[] = "<eof>";
    lua_pushstring(L, before);
    lua_pushlstring(L, statement->text, statement->length);
    lua_pushstring(L, after);
    lua_concat(L, 3);
    int status = luaL_loadbufferx(L, lua_tostring(L, -1), lua_rawlen(L, -1), "=stdin", "t");
    size_t length = lua_rawlen(L, -1), tail = strlen(at_end);
    if (status == LUA_ERRSYNTAX && length >= tail &&
        strcmp(lua_tostring(L, -1) + length - tail, at_end) == 0)
        statement->is_unfinished = true;
    return status == LUA_OK;
}

/* As in stock Lua, a call that ends in a semicolon is no expression, and so prints nothing. */
static int run(lua_State *L) {
    Statement *statement = lua_touserdata(L, 1);
    if (!load_between(L, "return ", statement, "\n;") && !load_between(L, "", statement, "")) {
        int message = lua_gettop(L);
        load_between(L, "return ", statement, ""); /* only to see whether an expression goes on */
        lua_settop(L, message);
        return lua_error(L);
    }
    statement->is_unfinished = false;
    int first = lua_gettop(L);
    lua_call(L, 0, LUA_MULTRET);
    if (lua_gettop(L) < first) return 0;
    luaL_checkstack(L, LUA_MINSTACK, "too many results to print");
    lua_getglobal(L, "print");
    lua_insert(L, first);
    lua_call(L, lua_gettop(L) - first, 0);
    return 0;
}

Outcome statement_run(Interpreter *interpreter, const char *text, size_t length, RtError *error) {
    Statement statement = {text, length, false};
    if (interpreter_call(interpreter, run, &statement, error)) return STATEMENT_DONE;
    return statement.is_unfinished ? STATEMENT_UNFINISHED : STATEMENT_FAILED;
}
