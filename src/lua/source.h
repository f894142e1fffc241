/* Loading Lua as people save and paste it. A syntax error says what in the text is not Lua. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* As luaL_loadfilex: pushes the function or a message. A NULL `path` is standard input. */
int source_load_file(lua_State *L, const char *path, const char *mode);

/* As luaL_loadbufferx. */
int source_load(lua_State *L, const char *text, size_t size, const char *name, const char *mode);

/* Adds the cause to the text's syntax error, which is on top of the stack. False if none is known.
 */
bool source_add_advice(lua_State *L, const char *text, size_t size);

/* Pushes the file's bytes or a message, and returns a status as Lua's loaders do. */
int source_push_file(lua_State *L, const char *path);

/* What to do about a file that is plainly not in UTF-8. NULL for any other. */
const char *source_encoding_advice(const char *text, size_t size);

/* Pushes " (did you mean 'PATH.txt'?)" if there is such a file, and else "". */
const char *push_hidden_extension(lua_State *L, const char *path);
