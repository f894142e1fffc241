/* What a script prints must stay out of an image on standard output, but it may print long before
 * it names its output. So its text is held back if it could name that one: if "-" is among its
 * arguments, or among the strings in its code. Any other script's text goes out at once. */
#pragma once

#include <lua.h>

void foresee_argument(const char *argument);

/* For a chunk that has been loaded, and is on top of the stack. */
void foresee_chunk(lua_State *L);
