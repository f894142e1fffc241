#include "lua/interpreter/statement.h"
#include "lua/source.h"
#include <lauxlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
    bool is_unfinished;
} Statement;

typedef enum { LOADED, REFUSED, REFUSED_WITH_ADVICE } Verdict;

/* Pushes the function, or else a message. */
static Verdict load_between(lua_State *L, const char *before, Statement *statement,
                            const char *after) {
    static const char at_end[] = "<eof>";
    lua_pushstring(L, before);
    lua_pushlstring(L, statement->text, statement->length);
    lua_pushstring(L, after);
    lua_concat(L, 3);
    size_t size = 0;
    const char *code = lua_tolstring(L, -1, &size);
    int status = luaL_loadbufferx(L, code, size, "=stdin", "t");
    if (status != LUA_ERRSYNTAX) return status == LUA_OK ? LOADED : REFUSED;
    size_t length = lua_rawlen(L, -1), tail = strlen(at_end);
    if (length < tail || strcmp(lua_tostring(L, -1) + length - tail, at_end) != 0)
        return source_add_advice(L, code, size) ? REFUSED_WITH_ADVICE : REFUSED;
    statement->is_unfinished = true;
    return REFUSED;
}

/* Leaves the function on top of the stack. As in stock Lua, a call that ends in a semicolon is no
 * expression, and so prints nothing. With the line's end, a string that is left open fails at once.
 */
static void load(lua_State *L, Statement *statement) {
    if (load_between(L, "return ", statement, "\n;") == LOADED) return;
    Verdict as_statement = load_between(L, "", statement, "\n");
    if (as_statement == LOADED) return;
    int message = lua_gettop(L);
    /* An expression may go on in the next line, or get as far as a stray character. */
    Verdict as_expression = load_between(L, "return ", statement, "\n");
    if (as_expression != REFUSED_WITH_ADVICE || as_statement != REFUSED) lua_settop(L, message);
    lua_error(L);
}

static int run(lua_State *L) {
    Statement *statement = lua_touserdata(L, 1);
    load(L, statement);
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
