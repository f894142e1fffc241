/* Lua errors that point at the user's script. They longjmp, so the caller must own nothing. */
#pragma once

#include "base/error.h"
#include <lua.h>

/* Raises "scene.lua:12: owner: message". `owner` may be NULL. */
_Noreturn void raise_error(lua_State *L, const char *owner, const char *format, ...) PRINTF_LIKE(3);

/* The name by which messages know a function's file. NULL for a built-in script. */
const char *script_file(const lua_Debug *function);

/* Pushes "scene.lua:12: " for the nearest caller that is the user's code: not C, such as pcall, and
 * not built in. */
void push_script_line(lua_State *L);
const char *without_line(const char *message);

/* Finds the known name that is most like a mistyped one. */
typedef struct {
    const char *typed, *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);
_Noreturn void raise_unknown_field(lua_State *L, const char *owner, const Suggestion *suggestion);

/* Says what the value at `index` is, as in "a string" or "a vec3". May push onto the stack. */
const char *describe_value(lua_State *L, int index);

/* Right for the names of Lua's types and of ours. */
static inline const char *article_for(const char *name) {
    return name[0] == 'i' || name[0] == 'o' ? "an" : "a";
}

/* A message handler: makes text of any error, and gives it the script's line if it has none. */
int add_script_line(lua_State *L);
