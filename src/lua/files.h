/* Where a script's files are found: in the working directory, and then beside the script. */
#pragma once

#include "frames/observer.h"
#include <lua.h>

/* Makes the API look there. `script` may be NULL. */
void files_lie_beside(lua_State *L, const char *script);

/* That, and `require`, dofile, loadfile, io.lines and io.open too. */
void files_open(lua_State *L, const char *script);

/* Pushes and returns the path at which to read `path`: `path` itself if it is in neither place.
 * ~/ is the home folder. Failing its exact spelling, letter case is free, and \ is /. */
const char *push_found_path(lua_State *L, const char *path);

/* Pushes and returns the path at which to write `path`. ~/ is the home folder here too. */
const char *push_output_path(lua_State *L, const char *path);

/* Tells the run, and may raise. push_found_path does so by itself. */
void note_file(lua_State *L, const char *path, FileUse use);
