#include "lua/errors.h"
#include "lua/builtin.h"
#include <ctype.h>
#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

const char *script_file(const lua_Debug *function) {
    if (strncmp(function->source, BUILTIN_SOURCE, strlen(BUILTIN_SOURCE)) == 0) return NULL;
    return function->source[0] == '@' ? function->source + 1 : function->short_src;
}

void push_script_line(lua_State *L) {
    lua_Debug caller;
    for (int level = 1; lua_getstack(L, level, &caller); level++) {
        lua_getinfo(L, "Sl", &caller);
        if (caller.currentline <= 0 || !script_file(&caller)) continue;
        lua_pushfstring(L, "%s:%d: ", script_file(&caller), caller.currentline);
        return;
    }
    lua_pushliteral(L, "");
}

void raise_error(lua_State *L, const char *owner, const char *format, ...) {
    RtError error;
    va_list values;
    va_start(values, format);
    vsnprintf(error.message, sizeof error.message, format, values);
    va_end(values);
    luaL_checkstack(L, 2, NULL);
    push_script_line(L);
    lua_pushfstring(L, "%s%s%s", owner ? owner : "", owner ? ": " : "", error.message);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* The letters to insert, delete, change or swap. Letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            edits[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            size_t changed = edits[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            edits[i][j] = least(changed, 1 + least(edits[i - 1][j], edits[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    const char *typed = suggestion->typed;
    size_t typed_length = strlen(typed), length = strlen(name);
    if (typed_length > LONGEST_NAME || length > LONGEST_NAME) return;
    size_t distance = edit_distance(typed, typed_length, name, length);
    /* One name inside the other catches the book's, such as samples_per_pixel and image_width. */
    bool overlaps =
        least(typed_length, length) >= 4 && (strstr(typed, name) || strstr(name, typed));
    if (!overlaps && 3 * distance > typed_length + (typed_length > 1)) return;
    if (suggestion->best &&
        (distance > suggestion->distance ||
         (distance == suggestion->distance && strcmp(name, suggestion->best) > 0)))
        return;
    suggestion->best = name;
    suggestion->distance = distance;
}

void raise_unknown_field(lua_State *L, const char *owner, const Suggestion *suggestion) {
    if (!suggestion->best) raise_error(L, owner, "unknown field '%s'", suggestion->typed);
    raise_error(L, owner, "unknown field '%s' (did you mean '%s'?)", suggestion->typed,
                suggestion->best);
}

const char *describe_value(lua_State *L, int index) {
    if (lua_isnoneornil(L, index)) return "nil";
    if (lua_isboolean(L, index)) return lua_toboolean(L, index) ? "true" : "false";
    if (lua_type(L, index) == LUA_TSTRING)
        return lua_pushfstring(L, "the string \"%s\"", lua_tostring(L, index));
    const char *name = luaL_typename(L, index);
    if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING) name = lua_tostring(L, -1);
    return lua_pushfstring(L, "%s %s", article_for(name), name);
}

const char *without_line(const char *message) {
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits > 0 && colon[digits + 1] == ':')
            return colon + digits + 2 + (colon[digits + 2] == ' ');
    }
    return message;
}

int add_script_line(lua_State *L) {
    bool is_text = lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL;
    const char *message = is_text
                              ? luaL_tolstring(L, 1, NULL)
                              : lua_pushfstring(L, "error raised with %s", describe_value(L, 1));
    if (without_line(message) != message) return 1;
    push_script_line(L);
    lua_insert(L, -2);
    lua_concat(L, 2);
    return 1;
}
