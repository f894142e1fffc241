/* Plain Lua lists of shapes, which may hold further lists. */
#pragma once

#include <lua.h>

/* Pushes the group that the table at `index` stands for. Errors call the table `name`. */
void push_group_of_list(lua_State *L, int index, const char *owner, const char *name);
