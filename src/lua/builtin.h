/* The part of the API that is written in Lua, under scripts/. */
#pragma once

#include "base/embedded.h"

/* The start of a built-in script's chunk name. Errors pass over such code to the user's line. */
#define BUILTIN_SOURCE "=[rtlua] "

/* In the order in which they run. */
extern const EmbeddedFile BUILTINS[];
