/* json.load. scripts/json.lua has the other direction. */
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/source.h"
#include <cJSON.h>
#include <string.h>

static const Signature SIGNATURE = {"json.load", 1, {"path"}};

enum { TREE = 1, NULL_VALUE }; /* the arguments of push_tree */

/* A whole number is an integer, so that it prints as it was saved. */
static void push_number(lua_State *L, double number) {
    if (number == floor(number) && fabs(number) <= 0x1p53)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
}

static void push_value(lua_State *L, const cJSON *value);

static void push_members(lua_State *L, const cJSON *whole) {
    luaL_checkstack(L, 3, NULL);
    lua_createtable(L, cJSON_IsArray(whole) ? cJSON_GetArraySize(whole) : 0, 0);
    lua_Integer count = 0;
    for (const cJSON *member = whole->child; member; member = member->next) {
        push_value(L, member);
        if (member->string)
            lua_setfield(L, -2, member->string);
        else
            lua_rawseti(L, -2, ++count);
    }
}

static void push_value(lua_State *L, const cJSON *value) {
    if (cJSON_IsNumber(value))
        push_number(L, value->valuedouble);
    else if (cJSON_IsString(value))
        lua_pushstring(L, value->valuestring);
    else if (cJSON_IsBool(value))
        lua_pushboolean(L, cJSON_IsTrue(value));
    else if (cJSON_IsNull(value))
        lua_pushvalue(L, NULL_VALUE);
    else
        push_members(L, value);
}

static int push_tree(lua_State *L) {
    push_value(L, lua_touserdata(L, TREE));
    return 1;
}

static _Noreturn void raise_syntax(lua_State *L, const char *path, const char *text,
                                   const char *fault) {
    const char *cause = source_encoding_advice(text, lua_rawlen(L, -1));
    if (cause) raise_error(L, SIGNATURE.name, "cannot read '%s': %s", path, cause);
    int line = 1;
    for (const char *at = text; at < fault; at++) line += *at == '\n';
    if (!*fault) raise_error(L, SIGNATURE.name, "'%s' is cut short, at line %d", path, line);
    int shown = (int)strcspn(fault, "\r\n");
    raise_error(L, SIGNATURE.name, "'%s' is not valid JSON: line %d, near '%.*s'", path, line,
                shown < 20 ? shown : 20, fault);
}

int load_json(lua_State *L) {
    Args args = args_from(L, &SIGNATURE, 2);
    const char *path = push_found_path(L, arg_path(&args, 0));
    if (source_push_file(L, path) != LUA_OK)
        raise_error(L, SIGNATURE.name, "%s", lua_tostring(L, -1));
    size_t size = 0;
    const char *text = lua_tolstring(L, -1, &size), *fault = text;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, size + 1, &fault, true);
    if (!tree) raise_syntax(L, path, text, fault);
    lua_pushcfunction(L, push_tree);
    lua_pushlightuserdata(L, tree);
    lua_pushvalue(L, 1);
    int status = lua_pcall(L, 2, 1, 0); /* protected, so that the tree is freed */
    cJSON_Delete(tree);
    return status == LUA_OK ? 1 : lua_error(L);
}
