/* The part of the API that is written in Lua, under scripts/. */
#pragma once

#include <stddef.h>

/* The start of a built-in script's chunk name. Errors pass over such code to the user's line. */
#define BUILTIN_SOURCE "=[rtlua] "

typedef struct {
    const char *chunk_name;
    const unsigned char *text;
    size_t size;
} Builtin;

/* Written by cmake/embed.cmake, in the order in which they run. The last has no name. */
extern const Builtin BUILTINS[];
